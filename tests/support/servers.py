"""Real servers for the tests, each on a free loopback port."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil
import pytest

TOKEN = "a-token-for-tests"
QUICK = {"genes": ["TP53"], "folds": 3}
"""The parameters of a screen that takes little time."""


def program(name, *folders):
    """A program's path. Without it a test is skipped, except in CI, where it fails."""
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def wait_for(condition, seconds=120, slowest=0.05):
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"gave up waiting for {condition}"
        time.sleep(min(slowest, max(0.05, waited / 20)))
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    """An empty database, which can be restarted."""

    def __init__(self):
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._tools, self.port = Path(program("initdb", *installed)).resolve().parent, free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # Postgres will not run as root
        self.url = f"postgresql://genotell@127.0.0.1:{self.port}/genotell"

    def _run(self, tool, *arguments):
        details = {"user": self._user, "cwd": self._folder, "check": True, "capture_output": True}
        subprocess.run([self._tools / tool, *arguments], **details)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -F"
        self._run("pg_ctl", "-D", "data", "start", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "-D", "data", "stop", "-m", "immediate")

    def __enter__(self):
        self._folder = tempfile.mkdtemp()
        if self._user:
            shutil.chown(self._folder, self._user)
        options = "--username=genotell --auth=trust --encoding=UTF8 --no-locale --no-sync"
        self._run("initdb", "-D", "data", *options.split())
        self.start()
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "genotell", "genotell")
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)


class Redis:
    """A Redis that forgets everything when it is stopped."""

    def __init__(self, *arguments):
        self.port, self._arguments = free_port(), arguments or ("--save", "")
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        where = ["--bind", "127.0.0.1", "--port", str(self.port)]
        command = [program("redis-server"), *self._arguments, *where]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


@contextlib.contextmanager
def s3_server(folder):
    """SeaweedFS with the bucket ``lab``. Yields the variables that lead to it."""
    names = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    ports = {name: free_port() for name in names}
    options = [
        "-s3",
        "-ip=127.0.0.1",
        "-s3.port.iceberg=0",
        "-master.telemetry=false",
        f"-dir={folder}",
    ]
    options += ["-master.volumeSizeLimitMB=100", "-volume.max=20", "-master.electionTimeout=1s"]
    variables = {
        "AWS_ACCESS_KEY_ID": "tests",
        "AWS_SECRET_ACCESS_KEY": "a-key-for-tests",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    command = [program("weed"), "server", *options, *(f"-{k}={v}" for k, v in ports.items())]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=os.environ | variables, **quiet) as server:
        try:
            wait_for(lambda: is_listening(ports["s3.port"]))
            make = "import s3fs; s3fs.S3FileSystem().mkdir('lab')"
            subprocess.run([sys.executable, "-c", make], env=os.environ | variables, check=True)
            yield variables
        finally:
            server.kill()


def environment_of(settings):
    """This process's variables, with `settings` for Genotell's own."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GENOTELL_")}
    ours = {k if k.isupper() else f"GENOTELL_{k.upper()}": str(v) for k, v in settings.items()}
    return inherited | ours


def command(*arguments, stdin=None, **settings):
    """Run ``genotell`` to its end."""
    words = [sys.executable, "-m", "genotell", *map(str, arguments)]
    return subprocess.run(
        words, capture_output=True, text=True, input=stdin, env=environment_of(settings)
    )


class Service:
    """``genotell serve``, with a signed-in client."""

    def __init__(self, home, *arguments, command=(sys.executable, "-m", "genotell"), **settings):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*command, "serve", "--port", str(self.port), *arguments]
        self.settings = {"home": home, "token": TOKEN, "threads": 1, "lease_seconds": 5}
        self.settings |= {"tcga_source": self.url} | settings  # no test reaches the real one
        self.api = httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {TOKEN}"},
            timeout=60,
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def start(self):
        self.process = subprocess.Popen(
            self.command,
            env=environment_of(self.settings),
            cwd=self.home.parent,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # or other tests would starve its niced worker
        )
        with self.process.stdout as printed:
            links = (found[0] for line in printed if (found := re.search(r"http\S+", line)))
            self.sign_in_link = next(links)
            printed.readline()
        self.api.get("/health").raise_for_status()
        return self

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def worker(self, queue):
        return next(p for p in psutil.Process(self.process.pid).children() if queue in p.cmdline())

    def kill(self):
        """As a power cut would."""
        for process in [self.process, *self.descendants()]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self.api.close()

    def get(self, path, **query):
        return self.api.get(path, params=query).raise_for_status().json()

    def post(self, path, **body):
        return self.api.post(path, json=body or None).raise_for_status().json()

    @contextlib.contextmanager
    def invite(self, name, password="a long password"):
        """A client for a new user, signed in by cookie."""
        secret = self.post("/admin/users", name=name)["link"].partition("#secret=")[2]
        client = httpx.Client(
            base_url=self.api.base_url,
            headers={"X-Requested-With": "a test"},
            limits=httpx.Limits(max_keepalive_connections=0),
            timeout=60,
        )
        client.post(
            "/auth/password", json={"secret": secret, "password": password}
        ).raise_for_status()
        client.user_id = client.get("/me").json()["id"]
        yield client
        client.close()

    def project(self, name="Test"):
        return self.post("/projects", name=name)["id"]

    def upload(self, project, path, **options):
        address = f"/projects/{project}/datasets/{path.name}"
        return (
            self.api.put(address, params=options, content=path.read_bytes())
            .raise_for_status()
            .json()["id"]
        )

    def submit(self, project, kind, inputs, **parameters):
        return self.post(
            f"/projects/{project}/runs", kind=kind, inputs=inputs, parameters=parameters
        )["id"]

    def upload_cohort(self, project, files):
        return {
            name: self.upload(
                project, path, **({"genome": "hg38"} if name == "copy_number" else {})
            )
            for name, path in files.items()
        }

    def settled(self, path):
        """A run or a dataset, once it is no longer queued or running."""
        return wait_for(
            lambda: (found := self.get(path))["state"] not in ("queued", "running") and found,
            seconds=600,
            slowest=0.5,  # asking takes time from the run
        )

    def table(self, run, name):
        return self.api.get(f"/runs/{run}/tables/{name}?format=tsv").raise_for_status().text

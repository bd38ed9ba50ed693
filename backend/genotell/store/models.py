"""The database's tables. Changing one needs a migration."""

import uuid
from datetime import UTC, datetime
from typing import Any, ClassVar, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    MetaData,
    String,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from genotell.states import Role, State

TokenKind = Literal["local", "api", "session", "link"]
IMPORT = "import"
"""The kind of the run that reads an upload."""


def new_id() -> str:
    """An id that cannot be guessed, and is safe in a path."""
    return uuid.uuid4().hex


def now() -> datetime:
    """The time, for display. Leases use the database's clock instead."""
    return datetime.now(UTC)


def in_utc(time: datetime) -> datetime:
    """A time as the database gave it. SQLite leaves out the zone."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and in_utc(value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        datetime: Moment,
        float: Double,
        dict[str, Any]: JSON(none_as_null=True),
        list[str]: JSON,
        Role: String,
        State: String,
        TokenKind: String,
    }


class Entity(Base):
    __abstract__ = True

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-2)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=-1)


def _belongs_to(table: str, *, primary_key: bool = False) -> Mapped[Any]:
    key = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return mapped_column(key, index=True, primary_key=primary_key)


class User(Entity):
    __tablename__ = "users"

    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    identity: Mapped[str | None] = mapped_column(unique=True)
    """The issuer and subject by which an OIDC provider knows them."""
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_active: Mapped[bool] = mapped_column(default=True)
    quota_bytes: Mapped[int | None] = mapped_column(BigInteger)
    last_turn: Mapped[float] = mapped_column(default=0)
    """When a shard of theirs last started."""


class Token(Entity):
    """A secret that signs a user in. Only its hash is kept."""

    __tablename__ = "tokens"

    user_id: Mapped[str] = _belongs_to("users")
    kind: Mapped[TokenKind]
    name: Mapped[str] = mapped_column(default="")
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime | None]
    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Attempt(Base):
    """A try at a password, counted under the name, the address, or both."""

    __tablename__ = "attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(index=True)
    time: Mapped[datetime] = mapped_column(default=now)


class AuditEntry(Base):
    """It refers to nothing, so that it outlasts what it tells of."""

    __tablename__ = "audit_entries"

    id: Mapped[int] = mapped_column(primary_key=True)
    time: Mapped[datetime] = mapped_column(default=now)
    user: Mapped[str]
    action: Mapped[str]
    subject: Mapped[str]
    project_id: Mapped[str | None] = mapped_column(index=True)


class Project(Entity):
    __tablename__ = "projects"

    name: Mapped[str]
    description: Mapped[str] = mapped_column(default="")
    simulated: Mapped[bool] = mapped_column(default=False)


class Membership(Base):
    __tablename__ = "memberships"

    project_id: Mapped[str] = _belongs_to("projects", primary_key=True)
    user_id: Mapped[str] = _belongs_to("users", primary_key=True)
    role: Mapped[Role]
    user: Mapped[User] = relationship()


class Run(Entity):
    """An analysis or an import, from its submission on."""

    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("user_id", "idempotency_key"),)

    project_id: Mapped[str] = _belongs_to("projects")
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[str]
    name: Mapped[str]
    queue: Mapped[str]
    inputs: Mapped[dict[str, Any]]
    """A dataset's id, or a list of them, by input name."""
    parameters: Mapped[dict[str, Any]]
    sources: Mapped[dict[str, Any] | None]
    """The exact files behind `inputs`. Null while the run waits for an import."""
    state: Mapped[State] = mapped_column(default="queued", index=True)
    progress: Mapped[float] = mapped_column(default=0)
    status: Mapped[str] = mapped_column(default="")
    problem: Mapped[dict[str, Any] | None]
    record: Mapped[dict[str, Any] | None]
    folder: Mapped[str | None]
    """The key of its result."""
    size: Mapped[int] = mapped_column(BigInteger, default=0)
    """The bytes of its result, and of an import's file."""
    idempotency_key: Mapped[str | None]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    outputs: Mapped[list[Dataset]] = relationship(
        back_populates="run", cascade="all, delete", passive_deletes=True
    )

    @property
    def input_ids(self) -> list[str]:
        given = self.inputs.values()
        return [each for ids in given for each in (ids if isinstance(ids, list) else [ids])]


class Dataset(Entity):
    """An upload or a run's output. It is ready when the run that makes it has succeeded."""

    __tablename__ = "datasets"

    project_id: Mapped[str] = _belongs_to("projects")
    run_id: Mapped[str] = _belongs_to("runs")
    output: Mapped[str]
    """Its name among the outputs of that run."""
    name: Mapped[str]
    kind: Mapped[str | None]
    sha256: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)
    facts: Mapped[dict[str, Any]] = mapped_column(default=dict)
    notices: Mapped[list[str]] = mapped_column(default=list)
    published: Mapped[bool] = mapped_column(default=False)
    run: Mapped[Run] = relationship(back_populates="outputs", lazy="joined", innerjoin=True)


class Shard(Entity):
    """The part of a run that one process does."""

    __tablename__ = "shards"
    __table_args__ = (UniqueConstraint("run_id", "stage", "part"),)

    run_id: Mapped[str] = _belongs_to("runs")
    stage: Mapped[int] = mapped_column(default=0)
    part: Mapped[int] = mapped_column(default=0)
    n_parts: Mapped[int] = mapped_column(default=1)
    state: Mapped[State] = mapped_column(default="queued", index=True)
    attempt: Mapped[int] = mapped_column(default=0)
    """Rises with each claim. A worker's writes count only while this is its own number."""
    crashes: Mapped[int] = mapped_column(default=0)
    sent_at: Mapped[float | None]
    lease_until: Mapped[float | None]
    folder: Mapped[str | None]


class Worker(Base):
    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    queue: Mapped[str]
    seen_at: Mapped[float]


class LogLine(Base):
    __tablename__ = "log_lines"

    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[str] = _belongs_to("runs")
    time: Mapped[datetime] = mapped_column(default=now)
    message: Mapped[str]

"""A signed-in user at work, and what they may reach."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import update
from sqlalchemy.orm import Session

from genotell.errors import ForbiddenError, NotFoundError
from genotell.jobs.lifecycle import locked
from genotell.services.audit import record
from genotell.states import Role
from genotell.store.database import Store
from genotell.store.models import Dataset, Membership, Project, Run, User

_RANKS: dict[Role, int] = {"viewer": 0, "editor": 1, "owner": 2}


@dataclass(frozen=True)
class Caller:
    """The first argument of every service."""

    user: User
    session: Session
    store: Store
    on_commit: Callable[[], None] = lambda: None

    def get[Row: (Project, Dataset, Run)](
        self, table: type[Row], row_id: str, role: Role = "viewer"
    ) -> Row:
        """A row of a project in which the user has at least `role`.

        Other people's projects are answered for as if they did not exist.
        """
        row = self.session.get(table, row_id) if row_id.isalnum() else None
        project_id = getattr(row, "project_id", row_id)
        if row is None or (held := self.role_in(project_id)) is None:
            raise NotFoundError(f"There is no such {table.__name__.lower()}.")
        if _RANKS[held] < _RANKS[role]:
            raise ForbiddenError(f"Only a project's {role} can do that.")
        return row

    def run_to_change(self, run_id: str) -> Run:
        """A run that the user may edit, locked until the next commit."""
        run = locked(self.session, self.get(Run, run_id, "editor").id)
        if run is None:
            raise NotFoundError("There is no such run.")
        return run

    def locked_project(self, project_id: str, role: Role) -> Project:
        """A project that nobody else can change or delete until the next commit."""
        project = self.get(Project, project_id, role)
        touch = update(Project).filter_by(id=project.id).values(name=Project.name)
        if not self.session.scalar(touch.returning(Project.id)):
            raise NotFoundError("The project has been deleted.")
        return project

    def role_in(self, project_id: str) -> Role | None:
        membership = self.session.get(Membership, (project_id, self.user.id))
        return membership.role if membership else None

    def require_admin(self) -> None:
        if not self.user.is_admin:
            raise ForbiddenError("Only an administrator can do that.")

    def commit(self, action: str, subject: str = "", project_id: str | None = None) -> None:
        """Commit, with an entry in the audit log, and only then let the jobs know."""
        record(self.session, self.user, action, subject, project_id)
        self.session.commit()
        self.on_commit()

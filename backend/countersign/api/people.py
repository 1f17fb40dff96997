"""People and API keys."""

from typing import Annotated

from fastapi import APIRouter, Path, Request
from pydantic import BaseModel, Field

from countersign.access import codes, keys, people
from countersign.access.keys import ApiKey, KeyRole
from countersign.access.people import Person
from countersign.api.callers import Admin, Viewer
from countersign.api.context import Conn, Services
from countersign.api.fields import Body, Short
from countersign.api.idempotency import Write
from countersign.domain.authority import StaffRole
from countersign.errors import Conflict

router = APIRouter(tags=["People and keys"])

Id = Annotated[str, Path(pattern=r"^\w{1,40}$")]


class NewPerson(Body):
    name: Short
    email: Short
    role: StaffRole


class PersonChange(Body):
    name: Short | None = None
    role: StaffRole | None = None
    disabled: bool | None = None


class Invitation(BaseModel):
    person: Person
    link: str | None = Field(description="Works once, for seven days. It is shown once, so a repeat gets null.")


class NewKey(Body):
    name: Short
    role: KeyRole = "intake"


class IssuedKey(BaseModel):
    key: ApiKey
    token: str | None = Field(description="It is shown once, so a repeat gets null.")


@router.get("/people")
async def get_people(_: Viewer, conn: Conn) -> list[Person]:
    return await people.list_people(conn)


@router.post("/people", status_code=201)
async def invite_person(
    body: NewPerson, request: Request, caller: Admin, conn: Conn, services: Services, write: Write
) -> Invitation:
    link = None

    async def invite() -> None:
        nonlocal link
        _, token = await people.invite(conn, body.name, body.email, body.role, by=caller.id)
        link = people.link_url(services.public_url or str(request.base_url), token)

    await write.once(invite)
    return Invitation(person=await people.find(conn, body.email), link=link)


@router.patch("/people/{person_id}")
async def change_person(person_id: Id, body: PersonChange, caller: Admin, conn: Conn) -> Person:
    """Send only what should change. Disabling a person ends their sessions."""
    return await people.change(conn, person_id, name=body.name, role=body.role, disabled=body.disabled, by=caller.id)


@router.post("/people/{person_id}/link")
async def reinvite_person(person_id: Id, request: Request, caller: Admin, conn: Conn, services: Services) -> Invitation:
    """A new link, with which the person chooses a new password or connects another account at the provider."""
    person, token = await people.reinvite(conn, person_id, by=caller.id)
    return Invitation(person=person, link=people.link_url(services.public_url or str(request.base_url), token))


@router.delete("/people/{person_id}/code")
async def reset_code(person_id: Id, caller: Admin, conn: Conn) -> Person:
    """For a lost phone. It ends the person's sessions."""
    if person_id == caller.id:
        raise Conflict("own_account", "Remove your own code with your password, or ask another admin.")
    return await codes.remove(conn, person_id, by=caller.id)


@router.get("/keys")
async def get_keys(_: Admin, conn: Conn) -> list[ApiKey]:
    return await keys.list_keys(conn)


@router.post("/keys", status_code=201)
async def create_key(body: NewKey, caller: Admin, conn: Conn, write: Write) -> IssuedKey:
    issued = None

    async def create() -> None:
        nonlocal issued
        digest = write.request_digest if write.key_digest else None
        key, token = await keys.create(conn, body.name, body.role, by=caller.id, request_digest=digest)
        issued = IssuedKey(key=key, token=token)

    await write.once(create)
    return issued or IssuedKey(key=await keys.made_by_request(conn, write.request_digest), token=None)


@router.delete("/keys/{key_id}")
async def revoke_key(key_id: Id, caller: Admin, conn: Conn) -> ApiKey:
    return await keys.revoke(conn, key_id, by=caller.id)

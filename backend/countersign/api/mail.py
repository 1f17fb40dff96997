"""Mail."""

from fastapi import APIRouter

router = APIRouter(tags=["Mail"])

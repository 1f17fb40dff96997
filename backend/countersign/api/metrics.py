"""Health."""

from fastapi import APIRouter

router = APIRouter(tags=["Health"])

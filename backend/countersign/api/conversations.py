"""Conversations."""

from fastapi import APIRouter

router = APIRouter(tags=["Conversations"])

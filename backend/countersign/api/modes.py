"""Oversight."""

from fastapi import APIRouter

router = APIRouter(tags=["Oversight"])

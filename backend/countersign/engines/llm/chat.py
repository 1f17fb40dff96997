"""One structured call to one model, within one deadline."""

import asyncio
import json
import logging
from decimal import Decimal
from typing import Any

import httpx2
import openai
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from countersign.engines.interface import Answer, T
from countersign.engines.llm import faults
from countersign.engines.llm.faults import CallFailed, fault_of
from countersign.engines.llm.prices import Prices, Usage
from countersign.engines.llm.question import Question
from countersign.engines.llm.text import one_line
from countersign.engines.llm.vendor import OPENAI_URL, Vendor
from countersign.guard.text import storable
from countersign.telemetry import metrics, traces
from countersign.telemetry.exceptions import describe

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 5
_RETRY_PAUSE_SECONDS = 0.25
# Past this, the next engine answers sooner than a retry would.
_LONGEST_PAUSE_SECONDS = 2
_MAX_LOGGED_ERROR_LENGTH = 1000


class ChatModel:
    def __init__(
        self,
        name: str,
        vendor: Vendor,
        prices: Prices,
        *,
        timeout_seconds: float,
        max_tokens: int,
        reasoning_effort: str | None,
    ) -> None:
        self.name = name
        self._vendor = vendor
        self._prices = prices
        self._timeout_seconds = timeout_seconds
        self._max_tokens = max_tokens
        # Ollama reads only the older name, and OpenAI's reasoning models refuse it.
        self._cap_field = "max_completion_tokens" if vendor.url == OPENAI_URL else "max_tokens"
        self.http = vendor.http_client()
        # Whatever is left unset here is taken from the environment. There is no temperature: some models refuse one.
        self._chat = ChatOpenAI(
            model=name,
            base_url=vendor.url,
            default_query=dict(vendor.query),
            reasoning_effort=reasoning_effort,
            api_key=SecretStr("replaced by the vendor's client"),
            http_async_client=self.http,
            http_socket_options=(),
            openai_proxy=None,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            max_retries=0,
            use_responses_api=False,
            output_version="v0",
            disable_streaming=True,
            cache=False,
        )

    async def ask(self, question: Question[T]) -> Answer[T]:
        """Raises `CallFailed`, and nothing else."""
        about = {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": self.name,
            "countersign.question": question.name,
        }
        with (
            traces.span(f"chat {self.name}", about) as span,
            metrics.MODEL_CALL_SECONDS.labels(self.name, question.name).time(),
        ):
            cost = Decimal(0)
            try:
                answer = await self._ask(question)
                cost = answer.cost_usd
                return answer
            except CallFailed as failure:
                cost = failure.cost_usd
                metrics.MODEL_FAILURES.labels(self.name, failure.fault.cause).inc()
                if span:
                    span.set_attribute("countersign.failure", failure.fault.cause)
                raise
            finally:
                metrics.MODEL_COST.labels(self.name).inc(float(cost))
                if span:
                    span.set_attribute("countersign.cost_usd", float(cost))

    async def _ask(self, question: Question[T]) -> Answer[T]:
        try:
            async with asyncio.timeout(self._timeout_seconds):
                message = await self._send_with_one_retry(question)
            answered_by = one_line(str(message.response_metadata.get("model_name") or self.name), 100)
            cost = self._prices.cost(_usage_of(message), answered_by=answered_by, asked_for=self.name)
        # A body that is no chat completion comes out of the client as almost any built-in error.
        except Exception as error:
            # A provider's words can quote the prompt. Only the prompt of preflight holds no ticket.
            detail = repr(error) if question.name == "probe" else describe(error)
            raise self._failure(question, fault_of(error), detail) from None

        finish_reason = message.response_metadata.get("finish_reason")
        if message.additional_kwargs.get("refusal") or finish_reason == "content_filter":
            raise self._failure(question, faults.DECLINED, "a refusal or a content filter", cost)
        if finish_reason == "error":
            raise self._failure(question, faults.SERVER_ERROR, f"finish reason {finish_reason}", cost)
        if finish_reason == "length":
            raise self._failure(question, faults.CUT_SHORT, f"finish reason {finish_reason}", cost)
        try:
            return Answer(question.read(_json_in(message.text)), "llm", answered_by, cost)
        except ValueError as error:
            raise self._failure(question, faults.UNUSABLE, describe(error), cost) from None

    async def aclose(self) -> None:
        await self.http.aclose()

    async def _send_with_one_retry(self, question: Question[Any]) -> AIMessage:
        """The SDK's own retries would wait out a long `Retry-After`, and repeat a call that has no quota."""
        try:
            return await self._send(question)
        except openai.APIError as error:
            if isinstance(error, openai.BadRequestError) and error.param == "max_tokens":
                self._cap_field = "max_completion_tokens"  # OpenAI's models, behind another address.
            elif fault_of(error).may_pass and (pause := _pause_after(error)) <= _LONGEST_PAUSE_SECONDS:
                await asyncio.sleep(pause)
            else:
                raise
        return await self._send(question)

    async def _send(self, question: Question[Any]) -> AIMessage:
        # `with_structured_output` raises on a cut or filtered answer, and what the call cost is lost with it.
        form = {"name": question.name, "strict": True, "schema": question.schema}
        body = {"response_format": {"type": "json_schema", "json_schema": form}, self._cap_field: self._max_tokens}
        messages = [SystemMessage(question.instructions), HumanMessage(question.case)]
        return await self._chat.ainvoke(messages, extra_body=body)

    def _failure(
        self, question: Question[Any], fault: faults.Fault, detail: str, cost: Decimal = Decimal(0)
    ) -> CallFailed:
        detail = one_line(self._vendor.without_key(detail), _MAX_LOGGED_ERROR_LENGTH)
        log.warning("%s %s (%s): %s", self.name, fault.cause, question.name, detail)
        return CallFailed(fault, cost)


def _pause_after(error: openai.APIError) -> float:
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, openai.APIStatusError) else ""
    return float(asked) if asked.isdecimal() else _RETRY_PAUSE_SECONDS


def _usage_of(message: AIMessage) -> Usage:
    if not (usage := message.usage_metadata):
        return Usage()
    read = max(usage["input_tokens"], 0)
    cached = usage.get("input_token_details", {}).get("cache_read", 0)
    # Gemini bills thinking as output, and reports it only in the total.
    written = max(usage["output_tokens"], usage["total_tokens"] - read, 0)
    return Usage(read, min(max(cached, 0), read), written)


def _json_in(text: str) -> str:
    """A server that does not enforce the schema lets a model think aloud first, or add a Markdown fence."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    try:
        answer = json.loads(text[text.find("{") : text.rfind("}") + 1], strict=False)
        # JSON can spell half an emoji, and Pydantic would refuse the whole answer for it.
        return storable(json.dumps(answer, ensure_ascii=False))
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None

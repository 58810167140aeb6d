"""Deciding which client gets what a server says unasked. With one client, that is everything."""

from collections import defaultdict
from typing import Any

from peakbench.gate.connection import UpstreamConnection
from peakbench.gate.rpc import (
    CANCELLED,
    INTERNAL_ERROR,
    METHOD_NOT_FOUND,
    Message,
    RpcError,
    key_in,
    part,
    response,
)
from peakbench.gate.session import Send, ServerRequest, Session
from peakbench.gate.upstream import UpstreamServer


class Callbacks:
    def __init__(self) -> None:
        self.sessions: list[Session] = []
        self.subscribers: dict[UpstreamServer, dict[str, set[Session]]] = defaultdict(
            lambda: defaultdict(set)
        )

    def hear(self, upstream: UpstreamServer, connection: UpstreamConnection, message: Message) -> None:
        method: str = message["method"]
        # Oldest last, so that it is the one kept for each client.
        callers = {request.session: request.send for request in reversed(connection.serving.values())}
        if "id" in message:
            try:
                self._pass_question(upstream, connection, message, callers)
            except RpcError as error:
                connection.link.send(response(message["id"], error.answer))
        elif method == CANCELLED:
            self._withdraw_question(connection, message, callers)
        else:
            for session in self._audience(upstream, method, callers):
                callers.get(session, session.send)(message)

    def forget(self, session: Session) -> None:
        if session in self.sessions:
            self.sessions.remove(session)
        for by_uri in self.subscribers.values():
            for sessions in by_uri.values():
                sessions.discard(session)
        while session.questions:
            _, question = session.questions.popitem()
            question.reply(response(question.identifier, RpcError(INTERNAL_ERROR, "The client left").answer))

    def _audience(self, upstream: UpstreamServer, method: str, callers: dict[Session, Send]) -> list[Session]:
        if method == "notifications/resources/updated" and len(self.sessions) > 1:
            # An update may name a part of what was subscribed to, so the URIs are not compared.
            return list(set().union(*self.subscribers[upstream].values()))
        return self.sessions if method.endswith("/list_changed") or not callers else list(callers)

    def _pass_question(
        self,
        upstream: UpstreamServer,
        connection: UpstreamConnection,
        message: Message,
        callers: dict[Session, Send],
    ) -> None:
        method: str = message["method"]
        able = [session for session in callers or self.sessions if session.supports(method)]
        if len(self.sessions) == 1:
            able = self.sessions
        if not able:
            raise RpcError(METHOD_NOT_FOUND, f"The client does not support {method}")
        if len(callers) > 1:
            # The message does not say which call it belongs to, and one client must not see another's.
            upstream.host.costs.take_turns()
            raise RpcError(
                INTERNAL_ERROR, "Several clients are using this server at once; try the call again"
            )
        session, identifier = able[0], next(able[0].question_ids)
        token: Any = key_in(part(message, "params", "_meta"), "progressToken")
        session.questions[identifier] = ServerRequest(connection.link.send, message["id"], token)
        callers.get(session, session.send)(message | {"id": identifier})

    def _withdraw_question(
        self, connection: UpstreamConnection, message: Message, callers: dict[Session, Send]
    ) -> None:
        params = part(message, "params")
        for session in self.sessions:
            for identifier, question in list(session.questions.items()):
                if question.reply == connection.link.send and question.identifier == params.get("requestId"):
                    del session.questions[identifier]
                    callers.get(session, session.send)(
                        message | {"params": params | {"requestId": identifier}}
                    )

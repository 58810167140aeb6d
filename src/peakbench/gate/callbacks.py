"""Decides which client gets what a server says unasked. With one client on stdio, that is everything."""

from collections import defaultdict

from peakbench.gate.connection import UpstreamConnection
from peakbench.gate.instance import ServerInstance
from peakbench.gate.session import ClientRequest, Send, ServerQuestion, Session
from peakbench.gate.upstream import UpstreamServer
from peakbench.mcp import rpc
from peakbench.mcp.rpc import Message, RpcError, list_in, part, response

Callers = dict[Session, ClientRequest]


class Callbacks:
    """Routes servers' requests and notifications. `sessions` are the clients that can be sent them."""

    def __init__(self) -> None:
        self.sessions: list[Session] = []
        self.subscribers: dict[UpstreamServer, dict[str, dict[Session, str]]] = defaultdict(dict)
        """By server and URI, each subscriber and the prefix that it put before the URI."""

    def hear(self, instance: ServerInstance, connection: UpstreamConnection, message: Message) -> None:
        method, params = message["method"], part(message, "params")
        # Oldest last, so that it is the one kept for each client.
        callers = {request.session: request for request in reversed(connection.serving.values())}
        if "id" in message:
            try:
                self._pass_question(instance, connection, message, callers)
            except RpcError as error:
                connection.reply(response(message["id"], error.answer))
        elif method == rpc.CANCELLED:
            self._withdraw_question(connection, message, callers)
        elif method == rpc.RESOURCE_UPDATED:
            # An update may name a part of what was subscribed to, so the URIs are not compared.
            prefixes = {session: "" for session in self.sessions if session.is_direct}
            for subscribers in self.subscribers[instance.server].values():
                prefixes |= subscribers
            for session, prefix in prefixes.items():
                if instance.roots in (None, session.roots):
                    renamed = {"params": params | {"uri": f"{prefix}{params.get('uri')}"}} if prefix else {}
                    session.send(message | renamed)
        elif method.endswith("/list_changed"):
            for session in self.sessions:
                (session.send if session.stateless else _sender(session, callers))(message)
        else:
            for session in callers or (one for one in self.sessions if instance.roots in (None, one.roots)):
                _sender(session, callers)(message)

    def forget(self, session: Session) -> None:
        if session in self.sessions:
            self.sessions.remove(session)
        for by_uri in self.subscribers.values():
            for subscribers in by_uri.values():
                subscribers.pop(session, None)
        for identifier in list(session.questions):
            session.take_answer(response(identifier, RpcError(rpc.INTERNAL_ERROR, "The client left").answer))

    def _pass_question(
        self, instance: ServerInstance, connection: UpstreamConnection, message: Message, callers: Callers
    ) -> None:
        method, reply = message["method"], connection.reply
        able = [session for session in self.sessions if session.is_direct]
        if method == rpc.ROOTS and not able:
            if instance.roots is not None or not callers:
                instance.roots = instance.roots or []
                connection.reply(response(message["id"], {"result": {"roots": instance.roots}}))
                return

            def reply(response: Message) -> None:  # The server may keep the answer for good.
                instance.assign(able[0], list_in(part(response, "result"), "roots"))
                connection.reply(response)

        if len(callers) > 1:
            # The message does not say which call it belongs to, and one client must not see another's.
            instance.host.costs.take_turns()
            raise RpcError(rpc.INTERNAL_ERROR, "Several clients are using this server; try the call again")
        idle = [one for one in self.sessions if one.supports(method) and not one.stateless and not callers]
        able = able or [one for one, request in callers.items() if request.can_carry(method)] or idle
        if not able:
            raise RpcError(rpc.METHOD_NOT_FOUND, f"The client does not support {method}")
        able[0].put_question(ServerQuestion(message, reply, connection), _sender(able[0], callers))

    def _withdraw_question(self, connection: UpstreamConnection, message: Message, callers: Callers) -> None:
        params = part(message, "params")
        for session in self.sessions:
            for identifier, question in list(session.questions.items()):
                if question.asker is connection and question.message["id"] == params.get("requestId"):
                    del session.questions[identifier]
                    _sender(session, callers)(message | {"params": params | {"requestId": identifier}})


def _sender(session: Session, callers: Callers) -> Send:
    """Prefer the stream of an open request, since a client on HTTP need not have another."""
    return callers[session].send if session in callers else session.send

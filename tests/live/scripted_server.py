"""The scripted model behind a port on loopback, where a provider would be."""

import json

import httpx2

from tests.model_server import ModelServer, Reply


class ScriptedServer(ModelServer):
    """`served` has the text of each reply."""

    def __init__(self, model):
        super().__init__(self._respond)
        self.model, self.served, self.root = model, [], self.url.removesuffix("/v1")

    def _respond(self, body):
        [path] = (request.path for request in self.requests if request.body is body)
        answer = self.model(httpx2.Request("POST", self.root + path, content=json.dumps(body)))
        self.served.append(answer.text)
        return Reply(body=answer.content, status=answer.status_code, headers=_type_of(answer))


def _type_of(answer):
    return {"Content-Type": answer.headers["content-type"]}

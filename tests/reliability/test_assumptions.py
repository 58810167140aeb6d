"""What we write by hand agrees with the installed SDKs, which follow each party's specification."""

from typing import get_args

from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from openai.types import CompletionUsage, ReasoningEffort
from openai.types.chat.completion_create_params import CompletionCreateParamsBase
from openai.types.responses import ResponseUsage

from peakbench.mcp.rpc import VERSIONS
from peakbench.models.endpoint import ModelEndpoint
from peakbench.models.spec import ModelSpec, Usage
from peakbench.models.usage import usage_in
from peakbench.workspace.workspace import INHERITED


def test_the_gate_speaks_every_revision_of_mcp_that_has_a_handshake():
    assert VERSIONS == HANDSHAKE_PROTOCOL_VERSIONS


def test_a_server_inherits_what_the_sdks_client_would_give_it():
    assert set(INHERITED) == set(DEFAULT_INHERITED_ENV_VARS)


def test_options_are_sent_under_names_that_chat_completions_has():
    options = {"temperature": 1, "top_p": 1, "max_tokens": 9, "seed": 1, "stop_sequences": ["END"]}
    options |= {"presence_penalty": 1, "frequency_penalty": 1, "service_tier": "flex"}
    for thinking in (True, False, "minimal", "xhigh", "max"):
        sent = ModelEndpoint.of(ModelSpec("m", "http://[::1]/v1", options | {"thinking": thinking})).fields
        assert len(sent) == 10 and sent.keys() <= CompletionCreateParamsBase.__annotations__.keys()
        assert sent["reasoning_effort"] in get_args(get_args(ReasoningEffort)[0])


def test_tokens_are_read_from_the_fields_that_both_apis_have():
    for kind, given, made in ((CompletionUsage, "prompt", "completion"), (ResponseUsage, "input", "output")):
        usage = {f"{given}_tokens": 100, f"{made}_tokens": 20, "total_tokens": 120}
        usage[f"{given}_tokens_details"] = {"cached_tokens": 60, "cache_write_tokens": 30}
        usage[f"{made}_tokens_details"] = {"reasoning_tokens": 5}
        assert kind.model_validate(usage, extra="forbid")
        assert usage_in(usage) == Usage(100, 60, 30, 20, 5)

import json

import jsonschema
import pytest

from peakbench import InputError, Workflow, load_suite, load_workflow
from peakbench.core.documents import read_document
from peakbench.workflow.suite import export_suite, workflow_schema
from tests.support import ROOT

REFUND = ROOT / "examples" / "refund.yaml"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


def load(tmp_path, text, name="w.yaml"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_workflow(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "steps:\n  a: {}\n  b:\n    neds: [a]",
            "w.yaml:4: steps.b.neds: unknown field 'neds'; did you mean 'needs'",
        ),
        ("steps: {a: {needs: [b]}, b: {needs: [a]}}", "a cycle: a needs b needs a"),
        ("steps: {fetch: {}, b: {needs: [fetsh]}}", "unknown step 'fetsh'; did you mean 'fetch'"),
        ("steps: {a: {duration_s: 1, demand: {memroy_mb: 1}}}", "did you mean 'memory_mb'"),
        ("steps: {a: {duration_s: 1, demand: {CPU: 1}}}", "did you mean 'cpu'"),
        ("steps: {a: {duration_s: -1}}", "steps.a.duration_s: expected greater than or equal to 0"),
        ("steps: {a: {duration_s: .nan}}", "steps.a.duration_s"),
        ("steps: {a: {duration_s: true}}", "expected a number"),
        ("steps: {a: {duration_s: 2s}}", "expected a valid number, not '2s'"),
        ("steps: {a: {duration_s: 1}, b: {}}", "steps.b: duration_s is missing"),
        ("steps:\n  a: {}\n  a: {}", "w.yaml:3: the key 'a' is repeated"),
        ("steps: {1: {}, '1': {}}", "the key '1' is repeated"),
        ("steps: {}", "steps: this may not be empty"),
        ("task: x", "steps: this field is required"),
        ("steps: [a]", "expected a mapping"),
        ("- a", "expected a mapping"),
        ("", "the file is empty"),
        ("steps:\n\ta: {}", "w.yaml:2:1: not valid YAML"),
        ("format:\xa01\nsteps: {a: {}}", "no-break space"),
        ("```yaml\nsteps: {a: {}}\n```", "Markdown fence"),
        ("format: 2\nnovelty: 1\nsteps: {a: {}}", "upgrade peakbench"),
        ("servers: {shop: {resident: {cpu: 1}}}\nsteps: {a: {server: shp}}", "did you mean 'shop'"),
        ("quotas: api=5\nsteps: {a: {}}", "a quota needs a window"),
        ("capacity: memory=5\nsteps: {a: {duration_s: 1}}", "did you mean 'memory_mb'"),
        ("steps: &loop {a: *loop}", "nested too deeply"),
        (LAUGHS, "aliases expanded"),
        ("steps: {a: {}}".encode("utf-16"), "save the file as UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_file_is_refused_with_its_name_the_place_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, text)
    assert str(refusal.value).startswith(str(tmp_path / "w.yaml"))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"steps": {"a": {}, "a": {}}}', "the key 'a' is repeated"),
        ('{"steps": {"a": {},\n}}', "extra comma"),
        ('{\n"steps": {"a": {\n"tol": 1}}}', "w.json:3: steps.a.tol"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_wrong_json(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text, "w.json")


def test_ids_are_text_as_typed(tmp_path):
    workflow = load(
        tmp_path, "format: 1.0\nsteps:\n  1:\n  no: {needs: 1}\n  01: {needs: [no]}\n  1.10: {needs: [01]}"
    )
    assert workflow.id == "w"
    assert workflow.needs == {"1": (), "no": ("1",), "01": ("no",), "1.10": ("01",)}


def test_figures_are_rounded_once_and_own_resources_are_allowed(tmp_path):
    workflow = load(tmp_path, "steps: {a: {duration_s: 0.12349, demand: {browser_slots: 1e0, gpu: 1}}}")
    assert (workflow.steps["a"].duration_s, workflow.load("a")) == (0.123, {"browser_slots": 1, "gpu": 1})


def test_anchors_merge(tmp_path):
    workflow = load(tmp_path, "steps:\n  a: &base {tool: t, duration_s: 1}\n  b: {<<: *base, duration_s: 2}")
    assert (workflow.steps["b"].tool, workflow.steps["b"].duration_s) == ("t", 2)


def test_a_file_saved_on_windows_reads_alike(tmp_path):
    saved = REFUND.read_text().replace("\n", "\r\n").encode("utf-8-sig")
    assert load(tmp_path, saved, "REFUND.YML") == load_workflow(REFUND)


def test_the_schema_accepts_what_we_read_and_refuses_a_misspelt_field():
    validator = jsonschema.Draft202012Validator(workflow_schema())
    validator.validate(read_document(REFUND))
    validator.validate(load_suite().workflows[0].to_data())
    assert not validator.is_valid({"steps": {"a": {"neds": []}}})


def test_an_exported_suite_reads_back_whole_whatever_its_ids(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for index, name in enumerate(["../up", "suite", ".hidden", "caf\u00e9"]):
        workflow = Workflow(id=name, steps={"a": {"duration_s": 0, "demand": {"api": 1}}}, quotas="api=5/10s")
        (source / f"{index}.json").write_text(json.dumps(workflow.to_data()))
    (source / "._0.json").write_bytes(b"\x00\x05\x16")
    suite = load_suite(source)
    export_suite(suite, tmp_path / "out")
    assert {one.id: one for one in load_suite(tmp_path / "out").workflows} == {
        one.id: one for one in suite.workflows
    }
    with pytest.raises(InputError, match="would be overwritten or mixed in"):
        export_suite(suite, source)


def test_two_workflows_may_not_share_an_id(tmp_path):
    for name in ("one.yaml", "two.yaml"):
        (tmp_path / name).write_text("id: same\nsteps: {a: {}}")
    with pytest.raises(InputError, match=r"two\.yaml: the id 'same' is also that of .*one\.yaml"):
        load_suite(tmp_path)

import bz2
import gzip
import lzma
import sqlite3
import subprocess
import zipfile
from contextlib import closing

import pytest
from PIL import Image

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.workflow.checks import Check
from peakbench.workspace.checks import check_fault
from tests.support import need_program

WORKBOOK = {
    "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="Q 1" r:id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": '<all><one Id="a" Target="/xl/worksheets/sheet1.xml"/></all>',
    "xl/sharedStrings.xml": "<sst><si><t>North</t></si></sst>",
    "xl/worksheets/sheet1.xml": '<s><c r="A1" t="s"><v>0</v></c><c r="B1"><v>41.66</v></c>'
    '<c r="B2"><f>SUM(B1)</f><v/></c></s>',
}


def pack(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checked") / "workspace"
    folder.mkdir()
    (folder.parent / "outside.txt").write_text("private")
    (folder / "link.txt").symlink_to(folder.parent / "outside.txt")
    (folder / "notes.md").write_text("Total:\n  1,234.50 on 2026-03-04, Ada\u2019s loss -7", "utf-8")
    (folder / "page.html").write_text("<style>hidden</style><td>R&amp;<b>D</b></td><td>12</td><td>34</td>")
    (folder / "data.json").write_text('{"items": [{"name": "Ada", "n": 0}]}')
    pack(folder / "a.docx", {"word/document.xml": "<w:p><w:t>Reve</w:t><w:t>nue</w:t></w:p><w:p>up</w:p>"})
    pack(folder / "a.pptx", {f"ppt/slides/slide{n}.xml": f"<a:t>page{n}</a:t>" for n in (10, 2)})
    pack(folder / "a.xlsx", WORKBOOK)
    for ending in ("png", "jpg", "gif", "webp"):
        Image.new("RGB", (30, 20)).save(folder / f"picture.{ending}")
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        database.executescript("create table t (a, b); insert into t values (1, 'x'), (2, 'y')")
    return folder


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        ({"file": "notes.md", "contains": ["TOTAL: 1,234", "ada's"], "near": [1234.5, -7, 3]}, None),
        ({"file": "notes.md", "near": 1234.4}, "no number is within 0.05 of 1234.4"),
        ({"file": "notes.md", "near": -3}, "no number"),
        ({"file": "notes.md", "near": 1230, "within": 5, "matches": r"total:\s+\d"}, None),
        ({"file": "notes.md", "in_order": ["loss", "total"]}, "'total' is missing or out of order"),
        ({"file": "notes.md", "min_bytes": 999}, "fewer than 999"),
        ({"file": "*.md", "absent": True}, "notes.md: it should not exist"),
        ({"file": "page.html", "equals": "R&D 12 34"}, None),
        ({"file": "page.html", "raw": True, "lacks": "<td>"}, "should not be there"),
        ({"file": "data.json", "json": "items.0.n", "equals": 0}, None),
        ({"file": "data.json", "json": "items.0.nam"}, "did you mean 'name'?"),
        ({"file": "a.docx", "equals": "Revenue up"}, None),
        ({"file": "a.pptx", "in_order": ["page2", "page10"]}, None),
        ({"file": "a.xlsx", "contains": ["Q 1", "North", "=SUM(B1)"]}, None),
        ({"file": "a.xlsx", "cell": "'Q 1'!B1", "near": 41.7}, None),
        ({"file": "picture.*", "count": 4, "min_width": 30, "min_height": 20}, None),
        ({"file": "picture.*", "min_height": 21}, "only 30 x 20"),
        ({"file": "notes.md", "min_width": 1}, "not a PNG, JPEG, GIF or WebP image"),
        ({"file": "picture.*", "count": 5}, "4 files, not 5"),
        ({"file": "shop.db", "sql": "select * from t", "equals": [[1, "x"], [2, "y"]]}, None),
        ({"file": "shop.db", "sql": "select name from pragma_table_info('t')", "equals": ["a", "b"]}, None),
        ({"file": "shop.db", "sql": "select sum(a) from t", "equals": 4}, "does not equal 4"),
        ({"file": "shop.db", "sql": "delete from t"}, "not authorized"),
        ({"file": "shop.db", "sql": "attach ':memory:' as other"}, "not authorized"),
        ({"file": "notes.md", "sql": "select * from t"}, "not a database"),
        ({"file": "link.txt", "contains": "private"}, "no such file"),
    ],
)
def test_verdicts(workspace, check, fault):
    found = check_fault(Check.model_validate(check), workspace)
    assert found is None if fault is None else fault in found


def test_git_facts_ignore_the_repository_s_own_settings(tmp_path):
    git = [need_program("git"), "-C", tmp_path, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    (tmp_path / "a.txt").write_text("first")
    hook = f"config core.fsmonitor >{tmp_path}/ran"
    for words in ("init -b main", "add a.txt", "commit -m Begin", "tag v1", "branch side", hook):
        subprocess.run([*git, *words.split()], check=True, capture_output=True)
    (tmp_path / "a.txt").write_text("second")
    facts = {"log side": "Begin", "branch": "main", "branches": "main side", "tags": "v1", "files": "a.txt"}
    for fact, value in (facts | {"status": "M a.txt", "v1:a.txt": "first"}).items():
        assert check_fault(Check(file=".", git=fact, equals=value), tmp_path) is None
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ({"file": "../a"}, "stays inside"),
        ({"file": "a", "contain": "x"}, "did you mean 'contains'"),
        ({"file": "a", "matches": "("}, "not a regular expression"),
        ({"file": "a", "git": "--output=x:y"}, "expected one of log"),
        ({"file": "a", "json": "", "sql": "select 1"}, "json and sql cannot share"),
        ({"file": "a", "absent": True, "contains": "x"}, "did you mean `lacks`"),
    ],
)
def test_a_wrong_check_is_refused(check, cause):
    with pytest.raises(InputError, match=cause):
        validate(Check, check, "draft")


@pytest.mark.parametrize(("ending", "method"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_is_read_unpacked_and_a_cut_one_fails(tmp_path, ending, method):
    check, packed = Check(file=f"a.{ending}", contains=("last line",)), method.compress(b"first\nlast line\n")
    (tmp_path / check.file).write_bytes(packed)
    assert check_fault(check, tmp_path) is None
    (tmp_path / check.file).write_bytes(packed[:-8])
    assert "cannot be read" in check_fault(check, tmp_path)

"""Small cases whose answers can be worked out by hand."""

import csv
import gzip
import hashlib
import json
import lzma

import pytest
from PIL import Image

from tests.toolbox.support import using

pytestmark = pytest.mark.slow


def column(path, name):
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_embeddings_go_by_meaning_and_not_by_words(tmp_path):
    texts = ["The puppy chased a ball.", "Shares fell after the rate rise.", "A dog barks at the postman."]
    texts += ["Bond yields worry investors.", "The puppy chased a ball!"]
    with using("embeddings", tmp_path, {"notes.txt": "\n\n".join(texts)}) as call:
        assert call("build_index", source="notes.txt", output="a.index")["texts"] == 5
        assert call("search_index", index="a.index", query="stock prices drop")["matches"][0]["id"] == 2
        assert call("remove_duplicates", source="notes.txt", output="u.csv", threshold=0.9)["removed"] == 1
        call("classify_texts", source="u.csv", labels=["animals", "finance"], output="labels.csv")
        call("cluster_texts", source="u.csv", clusters=2, output="groups.csv")
    assert column(tmp_path / "u.csv", "text") == texts[:4]
    assert column(tmp_path / "labels.csv", "label") == ["animals", "finance"] * 2
    assert column(tmp_path / "groups.csv", "cluster") == ["1", "2"] * 2


def test_ocr_reads_what_was_printed(tmp_path):
    inputs = {
        "in/a.png": {"kind": "scan", "text": "Corner Shop\nDate 2026-06-03\nSubtotal 9.00\nTOTAL 10.50"},
        "in/b.png": {"kind": "scan", "text": "Garage\nTotal 1,200.25"},
    }
    with using("ocr", tmp_path, inputs) as call:
        assert call("read_page", image="in/b.png")["text"].split() == ["Garage", "Total", "1,200.25"]
        assert call("read_pages", images=["in"], output="all.txt")["words"] == 11
        assert call("read_receipts", images=["in/*.png"], output="r.csv")["total"] == 1210.75
        call("make_searchable_pdf", image="in/b.png", output="b.pdf")
    assert column(tmp_path / "r.csv", "date") == ["2026-06-03", ""]
    pdf = (tmp_path / "b.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Font" in pdf and b"CreationDate" not in pdf


def test_portfolio_figures(tmp_path):
    # A moves by +10% then -10%, and B by -5% then +5%: one part of A to two of B never moves.
    inputs = {
        "p.csv": "\ufeffdate,A,B\r\nd1,100,100\r\nd2,110,95\r\nd3,99,99.75\r\n",
        "steady.csv": "date,C\nd1,1000\nd2,1001\nd3,1002.001\n",
    }
    with using("portfolio", tmp_path, inputs) as call:
        assert call("summarize_assets", prices="p.csv", output="s.csv")["steadiest"] == "B"
        assert call("optimize_weights", prices="p.csv")["weights"] == {"A": 0.3333, "B": 0.6667}
        assert call("optimize_weights", prices="p.csv", max_weight=0.6)["weights"] == {"A": 0.4, "B": 0.6}
        assert call("backtest", prices="p.csv", output="v.csv")["final_value"] == 9937.5
        daily = call("backtest", prices="p.csv", output="v.csv", rebalance_days=1)
        assert daily["final_value"] == 10_000 * 1.025 * 0.975
        risk = call("value_at_risk", prices="p.csv", weights={"A": 1}, days=2, scenarios=1000)
        assert risk["value_at_risk"] == 19_000
        grown = call("simulate_growth", prices="steady.csv", years=2, paths=10)
        assert grown["p5"] == grown["p95"] == round(10_000 * 1.001**504)
        spent = call("simulate_growth", prices="steady.csv", years=2, paths=10, monthly_deposit=-2000)
        assert spent["depleted_pct"] == 100
        assert "no prices for Z" in call.failure("backtest", prices="p.csv", output="v.csv", weights={"Z": 1})
    assert column(tmp_path / "s.csv", "max_drawdown_pct") == ["10.0", "5.0"]


def test_routing_on_a_square_with_one_slow_side(tmp_path):
    # A-B, B-C and C-D take 1, 2 and 3 minutes; the direct street A-D takes 10.
    roads = """from,to,from_lat,from_lon,to_lat,to_lon,length_m,speed_kmh
0,1,0,0,0,1,1000,60
1,2,0,1,1,1,2000,60
2,3,1,1,1,0,3000,60
0,3,0,0,1,0,1000,6
"""
    inputs = {"r.csv": roads, "s.csv": "name,lat,lon\nA,0,0\nC,1,1\nB,0,0.9\nD,1,0\n"}
    both = {"roads": "r.csv", "stops": "s.csv"}
    with using("routing", tmp_path, {**inputs, "d.csv": "name,lat,lon\nA,0,0\nC,1,1\n"}) as call:
        route = call(
            "fastest_route", roads="r.csv", from_lat=1, from_lon=0, to_lat=0, to_lon=0, output="l.json"
        )
        assert route == {"minutes": 6, "junctions": 4}
        assert call("travel_time_matrix", **both, output="m.csv")["longest_minutes"] == 6
        assert call("plan_round_trip", **both, output="t.csv")["minutes"] == 12
        assert call("service_areas", **both, minutes=2.5, output="a.csv")["best"] == "B"
        call("assign_to_nearest", **both, depots="d.csv", output="n.csv")
    line = json.loads((tmp_path / "l.json").read_text())["features"][0]["geometry"]
    assert line["coordinates"] == [[0, 1], [1, 1], [1, 0], [0, 0]]
    assert column(tmp_path / "m.csv", "minutes")[:3] == ["3.0", "1.0", "6.0"]
    assert column(tmp_path / "t.csv", "name") == list("ABCDA")
    assert column(tmp_path / "a.csv", "covered_pct") == ["50.0", "50.0", "75.0", "25.0"]
    assert column(tmp_path / "n.csv", "depot") == list("ACAC")


def test_images(tmp_path):
    flag = Image.new("RGB", (300, 200), "red")
    flag.paste("blue", (0, 0, 100, 200))
    flag.save(tmp_path / "a.png")
    Image.new("RGB", (300, 200), "lime").save(tmp_path / "b.png")
    with using("images", tmp_path) as call:
        assert call("extract_palette", image="a.png", colors=2)["colors"] == ["#ff0000", "#0000ff"]
        assert call("resize_image", image="a.png", width=30, output="o/small.jpg")["height"] == 20
        assert call("resize_batch", images=["*.png"], width=10, height=10, output="web")["images"] == 2
        call("apply_filter", image="b.png", effect="grayscale", output="o/grey.png")
        call("add_caption", image="b.png", text="Hello", background="white", output="o/caption.png")
        call("make_contact_sheet", images=["*.png"], columns=1, tile_width=30, output="o/sheet.png")
    assert Image.open(tmp_path / "web/b.png").size == (10, 10)
    assert Image.open(tmp_path / "o/grey.png").getextrema() == (150, 150)
    darkest, lightest = (
        Image.open(tmp_path / "o/caption.png").crop((0, 200, 300, 221)).convert("L").getextrema()
    )
    assert darkest < 100 < lightest
    sheet = Image.open(tmp_path / "o/sheet.png")
    assert [sheet.getpixel((25, y)) for y in (10, 30)] == [(255, 0, 0), (0, 255, 0)]


def test_archives_give_back_what_went_in(tmp_path):
    with using("archives", tmp_path, {"in/a.txt": "alpha", "in/deep/b.txt": "beta"}) as call:
        for _ in range(2):  # The second time, the archive is among the files named.
            assert call("create_zip", paths=["in"], output="in/all.zip")["files"] == 2
        assert call("inspect_zip", archive="in/all.zip")["names"] == ["in/a.txt", "in/deep/b.txt"]
        call("extract_zip", archive="in/all.zip", output="back")
        call("compress_file", path="in/a.txt", output="a.gz")
        call("compress_file", path=str(tmp_path / "in/a.txt"), output="a.xz")
        call("write_checksums", paths=["in/*.txt"], output="sums")
    assert (tmp_path / "back/in/deep/b.txt").read_text() == "beta"
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == b"alpha"
    assert lzma.decompress((tmp_path / "a.xz").read_bytes()) == b"alpha"
    assert (tmp_path / "sums").read_text() == f"{hashlib.sha256(b'alpha').hexdigest()}  in/a.txt\n"


def test_a_bad_call_fails_with_its_cause_and_writes_nothing(tmp_path):
    with using("archives", tmp_path / "workspace", {"a.txt": "alpha"}) as call:
        assert "outside the workspace" in call.failure("create_zip", paths=["a.txt"], output="../a.zip")
        assert "outside the workspace" in call.failure("create_zip", paths=["../*"], output="a.zip")
        assert "no file matches b*" in call.failure("create_zip", paths=["a.txt", "b*"], output="a.zip")
        assert "levle" in call.failure("compress_file", path="a.txt", output="a.gz", levle=1)
        assert [name for name, info in call.server.tools.items() if info.read_only] == ["inspect_zip"]
    assert [path.name for path in tmp_path.rglob("*")] == ["workspace", "a.txt"]

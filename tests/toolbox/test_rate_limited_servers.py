import json

import pytest

from tests.toolbox.support import using

pytestmark = pytest.mark.slow


def test_literature_agrees_with_itself_and_is_charged_by_the_page(tmp_path):
    with using("literature", tmp_path) as call:
        found = call("search_papers", query="Heat pumps", limit=60, output="found.json")
        assert call.units == {"search_api": 2}
        assert call("publication_trend", query="heat pumps", output="t.csv")["total"] == found["total"]
        first = call("get_paper", paper_id=found["top"][0]["id"])
        call("list_references", paper_id=first["id"], output="cited.json")
        call("export_bibtex", paper_ids=[first["id"]], output="a.bib")
        assert "no paper has the id" in call.failure("get_paper", paper_id="P9999")
    papers, cited = (json.loads((tmp_path / name).read_text()) for name in ("found.json", "cited.json"))
    assert (papers[0], len({paper["id"] for paper in papers})) == (first, 60)
    assert all("heat pumps" in paper["text"] for paper in papers)
    assert max(paper["year"] for paper in cited) <= first["year"]
    assert f"title = {{{first['title']}}}" in (tmp_path / "a.bib").read_text()


def test_markets_agree_with_themselves_and_wait_out_a_refusal(tmp_path):
    with using("markets", tmp_path) as call:
        tickers = call("screen_stocks", limit=5, output="best.json")["tickers"]
        call("download_prices", tickers=tickers, days=3, output="p.json")
        assert call.units == {"quotes_api": 5}  # One more than a window allows.
        price = call("get_quote", ticker=tickers[0])["price"]
        assert call("convert_currency", amount=92, source="EUR", target="GBP")["amount"] == 79
    best, days = (json.loads((tmp_path / name).read_text()) for name in ("best.json", "p.json"))
    assert [day["date"] for day in days] == ["2026-06-26", "2026-06-29", "2026-06-30"]
    assert days[-1] == {"date": "2026-06-30", **{stock["ticker"]: stock["price"] for stock in best}}
    assert best[0]["price"] == price


def test_the_city_agrees_with_itself(tmp_path):
    with using("city", tmp_path) as call:
        place = call("geocode", address="mill street, pharmacy")
        here = {"lat": place["lat"], "lon": place["lon"]}
        nearest = call("find_nearby", category="pharmacy", **here)["nearest"]
        assert (nearest["name"], nearest["distance_m"]) == ("Mill Street Pharmacy", 0)
        call("geocode_many", addresses=[place["name"], "4 Canal Road"], output="stops.json")
        assert call.units == {"maps_api": 2}
        driest = call("get_forecast", **here, days=3, output="days.json")["driest"]
    stops, days = (json.loads((tmp_path / name).read_text()) for name in ("stops.json", "days.json"))
    assert stops[0] == place
    assert (len(days), driest["rain_mm"]) == (3, min(day["rain_mm"] for day in days))

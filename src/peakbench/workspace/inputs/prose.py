"""Invented sentences on ten topics, distinct enough in meaning for search and clustering to tell apart."""

from collections.abc import Sequence
from random import Random

# For each topic: its things, what is measured of them, and where that happens.
_VOCABULARY = {
    "energy": (
        "offshore wind turbines, rooftop solar panels, lithium storage batteries, heat pumps, "
        "hydroelectric dams, high-voltage cables, smart electricity meters, gas power stations",
        "power output, grid stability, carbon emissions, charging efficiency, cost per kilowatt-hour",
        "during peak electricity demand, across the regional grid, in winter blackouts, at the substation",
    ),
    "health": (
        "influenza vaccines, blood pressure drugs, insulin injections, knee operations, "
        "antibiotic courses, cancer screenings, physiotherapy exercises, sleep therapies",
        "patient recovery time, infection risk, side effects, hospital readmission, symptom severity",
        "in a clinical trial, among elderly patients, on the hospital ward, at family doctors' clinics",
    ),
    "farming": (
        "winter wheat crops, drip irrigation lines, dairy herds, nitrogen fertilisers, "
        "apple orchards, cover crops, honeybee colonies, greenhouse tomatoes",
        "harvest yield, soil moisture, pest damage, seed germination, pasture quality",
        "on lowland farms, during the growing season, after a drought, in ploughed clay fields",
    ),
    "finance": (
        "government bonds, equity index funds, fixed-rate mortgages, currency hedges, "
        "dividend stocks, pension portfolios, corporate loans, commodity futures",
        "annual returns, market volatility, default risk, trading liquidity, management fees",
        "after an interest rate rise, on the stock exchange, during high inflation, among retail investors",
    ),
    "software": (
        "database indexes, unit tests, code reviews, container deployments, "
        "compiler upgrades, API gateways, memory caches, schema migrations",
        "request latency, bug counts, build time, server throughput, test coverage",
        "in the production cluster, across the code base, in the release pipeline, on the staging servers",
    ),
    "travel": (
        "overnight trains, seaside hotels, budget flights, guided walking tours, "
        "island ferries, youth hostels, rental cars, mountain campsites",
        "ticket prices, holiday bookings, journey time, guest ratings, luggage delays",
        "in the tourist season, along the coast road, at the airport, on weekend city breaks",
    ),
    "astronomy": (
        "radio telescopes, distant exoplanets, spiral galaxies, neutron stars, "
        "icy comets, lunar probes, supernova remnants, black holes",
        "measured brightness, orbital period, redshift estimates, infrared spectra, gravitational signals",
        "in the night sky survey, at the observatory, beyond the solar system, near the galactic centre",
    ),
    "cooking": (
        "sourdough loaves, slow-cooked stews, cast iron pans, fresh pasta dishes, "
        "chocolate cakes, vegetable stocks, spice marinades, roasted peppers",
        "baking time, depth of flavour, crust texture, oven temperature, portion size",
        "in a restaurant kitchen, in family recipes, at the dinner service, over a low simmer",
    ),
    "history": (
        "medieval castles, Roman coins, royal charters, ancient trade routes, "
        "Bronze Age tombs, guild records, monastery manuscripts, peace treaties",
        "dating of artefacts, imperial tax revenue, dynastic power, settlement size, excavation finds",
        "in the fourteenth century, in the museum archive, after the siege, under the old empire",
    ),
    "support": (
        "refund requests, late parcels, password resets, damaged deliveries, "
        "billing complaints, warranty claims, cancelled subscriptions, missing orders",
        "customer satisfaction, ticket backlog, reply time, call waiting time, repeat complaints",
        "at the help desk, in the online shop, after the holiday sale, in the live chat queue",
    ),
}
_FRAMES = (
    "{thing} changed {measure} by {percent} percent {place}.",
    "A review of {number} cases {place} linked {thing} to {measure}.",
    "Compared with {other}, {thing} had a clearer effect on {measure} {place}.",
    "Little is known about how {thing} affect {measure} {place}.",
    "Records kept {place} show that {measure} varied by {percent} percent for {thing}.",
    "For {thing}, {measure} remained the main concern {place}.",
    "{number} reports on {thing} and {other} describe {measure} {place}.",
    "The next study should follow {thing} {place} and track {measure}.",
)
_WORDS = {topic: [part.split(", ") for part in parts] for topic, parts in _VOCABULARY.items()}


def _filled(frame: str, topic: str, random: Random) -> str:
    things, measures, places = _WORDS[topic]
    thing, other = random.sample(things, 2)
    text = frame.format(
        thing=thing,
        other=other,
        measure=random.choice(measures),
        place=random.choice(places),
        percent=random.randint(2, 45),
        number=random.randint(12, 900),
    )
    return text[0].upper() + text[1:]


def sentence(topic: str, random: Random) -> str:
    return _filled(random.choice(_FRAMES), topic, random)


def paragraph(topic: str, random: Random, sentences: int = 5) -> str:
    return " ".join(sentence(topic, random) for _ in range(sentences))


def heading(topic: str, random: Random) -> str:
    return _filled("{thing} and {measure} {place}", topic, random)


def spaced(facts: Sequence[str], size: int) -> dict[int, str]:
    """Each fact's position among `size` items: the middle of its equal share."""
    return {(2 * index + 1) * size // (2 * len(facts)): fact for index, fact in enumerate(facts)}

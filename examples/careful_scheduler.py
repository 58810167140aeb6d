"""A scheduler for `peakbench episodes`: it expects each call to be as large as its tool's largest so far."""

largest, tools = {}, {}


def decide(state):
    tools.update({call["id"]: call["tool"] for call in state["ready"]})
    for call in state["ended"]:
        largest[tools[call["id"]]] = max(largest.get(tools[call["id"]], 0), call["peak_mb"])
    limit, chosen = state["capacity"]["memory_mb"], [call["id"] for call in state["running"]]
    for call in state["ready"]:
        need = sum(1.3 * largest.get(tools[one], limit / 3) for one in [*chosen, call["id"]])
        if not chosen or (need <= limit and len(chosen) < state["capacity"]["cpu"] and not call["quota"]):
            chosen.append(call["id"])
    spare = state["idle"] if sum(one["memory_mb"] for one in state["idle"]) > limit / 4 else []
    return {"start": chosen[len(state["running"]) :], "stop": [process["id"] for process in spare]}

"""A real MCP server on stdio that needs only the standard library, so it starts in milliseconds.

Its tools have known costs, and report what they measured of themselves. Flags give it bad habits.
"""

import json
import mmap
import os
import signal
import subprocess
import sys
import threading
import time

MB = 2**20
KEPT = []
WRITING = threading.Lock()


def touch(mb, flags=mmap.MAP_PRIVATE):
    block = mmap.mmap(-1, mb * MB, flags=flags)
    for offset in range(0, mb * MB, 4096):
        block[offset] = 1
    return block


def echo(**arguments):
    """Returns its arguments."""
    return arguments


def wait(seconds):
    time.sleep(seconds)


def burn(cpu_s):
    began = time.process_time()
    while time.process_time() - began < cpu_s:
        pass


def spike(mb, seconds=0.05):
    with touch(mb):
        time.sleep(seconds)


def keep(mb):
    KEPT.append(touch(mb))


def child(cpu_s, mb):
    """Does the work in a child process, which has exited by the time of the answer."""
    command = [sys.executable, "-S", __file__, "--work", str(cpu_s), str(mb)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def fork(mb):
    if not (pid := os.fork()):
        spike(mb, 0.4)
        os._exit(0)
    os.waitpid(pid, 0)


def share(mb, seconds=0.4):
    """Three processes hold the same `mb` of private memory, and the same `mb` of shared memory."""
    with touch(mb), touch(mb, mmap.MAP_SHARED) as shared:
        for _ in range(2):
            if not os.fork():
                shared[::4096]
                time.sleep(seconds)
                os._exit(0)
        os.wait()
        os.wait()


def map_file(path):
    with open(path, "rb") as file:  # noqa: PTH123
        KEPT.append(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))
    KEPT[-1][::4096]


def write(path, mb=0, text=""):
    with open(path, "wb") as file:  # noqa: PTH123
        file.write(text.encode() + bytes(mb * MB))


def make_folder(path):
    os.mkdir(path)  # noqa: PTH102


def read(path):
    with open(path) as file:  # noqa: PTH123
        return {"text": file.read()}


def fetch(path="", port=None):
    from urllib.request import urlopen

    url = f"http://127.0.0.1:{port}" if port else os.environ["PEAKBENCH_SERVICE_URL"]
    with urlopen(f"{url}/{path}", timeout=30) as answer:
        return {"bytes": len(answer.read())}


def big(mb):
    return {"text": "x" * (mb * MB)}


def surroundings():
    return {"cwd": os.getcwd(), "env": dict(os.environ), "argv": sys.argv[1:]}  # noqa: PTH109


def detach(mark):
    """Leaves a grandchild in a session of its own that ignores SIGTERM, with `mark` in its command line."""
    script = 'trap "" TERM; (echo; while :; do sleep 1; done) &'
    subprocess.Popen(["sh", "-c", script, mark], start_new_session=True, stdout=-1).stdout.readline()


def die():
    print("out of cheese", file=sys.stderr, flush=True)
    os._exit(7)


READ_ONLY = [echo, wait, burn, spike, read]
OTHERS = [keep, child, fork, share, map_file, write, make_folder, fetch, big, surroundings, detach, die]
CHOSEN = [flag.removeprefix("--tools=").split(",") for flag in sys.argv if flag.startswith("--tools=")]
TOOLS = {tool.__name__: tool for tool in READ_ONLY + OTHERS if not CHOSEN or tool.__name__ in CHOSEN[0]}


def cpu_so_far():
    import resource

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def call(params):
    began, cpu_s = time.perf_counter(), cpu_so_far()
    try:
        data = TOOLS[params["name"]](**params.get("arguments", {})) or {}
    except Exception as error:
        return {"content": [{"type": "text", "text": repr(error)}], "isError": True}
    if params["name"] != "echo":
        data |= {"duration_s": time.perf_counter() - began, "cpu_s": cpu_so_far() - cpu_s}
    return {"content": [{"type": "text", "text": json.dumps(data)}]}


def list_tools(params):
    """In two pages, the second behind an empty cursor."""
    tools = [
        {
            "name": name,
            "description": tool.__doc__ or name,
            "inputSchema": {"type": "object"},
            "annotations": {"readOnlyHint": tool in READ_ONLY},
        }
        for name, tool in TOOLS.items()
    ]
    return {"tools": tools[3:]} if "cursor" in params else {"tools": tools[:3], "nextCursor": ""}


def initialize(params):
    info = {"name": "tiny", "version": "1"}
    return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": info}


def answer(request):
    method = {"initialize": initialize, "tools/list": list_tools, "tools/call": call}.get(request["method"])
    result = method(request.get("params") or {}) if method else {}
    with WRITING:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


def work(cpu_s, mb):
    with touch(mb), open("/proc/self/status") as status:  # noqa: PTH123
        burn(cpu_s)
        print(json.dumps({"child_mb": int(status.read().split("RssAnon:")[1].split()[0]) / 1024}))


def main():
    if "--banner" in sys.argv:
        print('Welcome!\n{"level": "info"}\n\x1b[32mready\x1b[0m ', end="", flush=True)
    if "--exit" in sys.argv:
        die()
    if "--hang" in sys.argv:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        print("waiting for a licence", file=sys.stderr, flush=True)
        time.sleep(600)
    for request in map(json.loads, sys.stdin):
        if request.get("method") == "server/discover" and "--die-of-probe" in sys.argv:
            with open("probes", "a") as probes:  # noqa: PTH123
                probes.write("died\n")
            die()
        if "id" in request and "--threads" in sys.argv:
            threading.Thread(target=answer, args=[request], daemon=True).start()
        elif "id" in request:
            answer(request)
    if "--linger" in sys.argv:
        time.sleep(600)


if __name__ == "__main__":
    work(float(sys.argv[2]), int(sys.argv[3])) if "--work" in sys.argv else main()

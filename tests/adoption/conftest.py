from tests.gate.conftest import bench

__all__ = ["bench"]

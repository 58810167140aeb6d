"""Draws the data sheet's figure: python -m benchmarks.cost_curves > docs/images/curves.svg"""

from peakbench.report.cost_curves import curves_svg
from peakbench.workflow.profiles import shipped_curves

if __name__ == "__main__":
    print(curves_svg(shipped_curves()))

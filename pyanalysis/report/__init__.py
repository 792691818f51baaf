"""Results as terminal text, JSON, HTML and plots."""

from pyanalysis.report.strict_json import as_json
from pyanalysis.report.terminal import as_text

__all__ = ["as_json", "as_text"]

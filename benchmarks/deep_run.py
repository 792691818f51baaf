"""Time and memory to catch a variance 0.4% too small in real CmdStan draws, beside a run at 3%."""

import resource
import time

from pyanalysis.backends.runner import Runner
from pyanalysis.core.seeds import stream
from pyanalysis.planted_faults.bench import Bench
from pyanalysis.planted_faults.catalogue import SUBTLEST
from pyanalysis.validation.posterior import DEFAULT_RESOLUTION, check_posterior

bench = Bench(Runner())
subject = bench.subjects[SUBTLEST.subject]
for resolution in (DEFAULT_RESOLUTION, SUBTLEST.resolution):
    start = time.perf_counter()
    check = check_posterior(
        SUBTLEST.sampler(bench, subject), subject.reference, stream(0), resolution=resolution
    )
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"at {resolution}: {check.verdict} after {check.draws:,} draws, {seconds:.1f} s, {peak:.0f} MB")
    print(*check.findings[:1])

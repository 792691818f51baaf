"""The planted faults, and the same runs with nothing wrong."""

from pyanalysis.planted_faults import estimators, misshapen, tampering
from pyanalysis.planted_faults.trials import (
    EvidenceFault,
    Fault,
    MetropolisFault,
    ModelFault,
    ProgramFault,
    SamplerFault,
    ShapeFault,
)

SUBTLEST = SamplerFault("variance 0.4% too small", "die", 0.003, tampering.scaled(0.996**0.5))


def _bug(name: str, model: str, switch: str, rows: int | None = None) -> ProgramFault:
    """One in `generated quantities`, or in the data that count, needs no simulator."""
    has_simulator = not switch.startswith(("log_lik", "replicates", "last_row"))
    return ProgramFault(f"{model}: {name}", model, None, switch, has_simulator, rows)


BUGS = (
    _bug("variance for sd", "hierarchical", "variance_for_sd"),
    _bug("Cholesky factor transposed", "hierarchical", "factor_transposed"),
    _bug("scales on the wrong side", "hierarchical", "scales_on_the_wrong_side"),
    _bug("t(30) for normal", "hierarchical", "t_for_normal"),
    _bug("LKJ(1) for LKJ(2)", "hierarchical", "flat_lkj"),
    _bug("a scale's prior 1.5 times too wide", "hierarchical", "wide_scale_prior"),
    _bug("a slope's prior twice too wide", "hierarchical", "wide_slope_prior"),
    _bug("Jacobian dropped", "hierarchical", "jacobian_dropped"),
    _bug("one row of 300 dropped", "hierarchical", "last_row_dropped"),
    _bug("log_lik without group effects", "hierarchical", "log_lik_without_groups", rows=60),
    _bug("weights swapped", "mixture", "weights_swapped"),
    _bug("mixed once for all rows", "mixture", "mixed_once"),
    _bug("log_lik of the best component", "mixture", "log_lik_of_best_component"),
    _bug("y_rep from one component", "mixture", "replicates_from_one_component"),
    _bug("sign flipped", "ordinal", "sign_flipped"),
    _bug("probit for logit", "ordinal", "probit_for_logit"),
    _bug("cut points' prior too narrow", "ordinal", "narrow_cut_prior"),
    _bug("y_rep by probit", "ordinal", "replicates_by_probit"),
    _bug("truncation dropped", "counts", "truncation_dropped"),
    _bug("censoring off by one", "counts", "cap_off_by_one"),
    _bug("log_lik not truncated", "counts", "log_lik_untruncated"),
    _bug("y_rep without exposure", "counts", "replicates_without_exposure"),
    _bug("intercept for mean", "series", "intercept_for_mean"),
    _bug("y_rep's scale 5% too large", "series", "replicates_too_wide", rows=200),
    _bug("y_rep without memory", "series", "replicates_without_memory"),
)

FAULTS: tuple[Fault, ...] = (
    ModelFault("Jacobian dropped", "short run", None, "dropped_jacobian"),
    ModelFault("prior shapes swapped", "slot machine", None, "shapes_swapped"),
    ModelFault("prior shapes off by one", "sparse die", None, "shapes_off_by_one"),
    ModelFault("variance given as an sd", "sparse softmax die", None, "variance_as_sd"),
    ModelFault("data counted twice", "die", None, "data_twice"),
    ModelFault("last success not counted", "slot machine", 0.08, "last_success_dropped"),
    ModelFault("a face dropped", "die", None, "face_dropped"),
    ModelFault("faces off by one", "die", None, "faces_off_by_one"),
    ModelFault("textbook centred softmax", "softmax die", 0.05, "centred"),
    SamplerFault("sd 5% too small (stan#2178)", "die", None, tampering.scaled(0.95)),
    SamplerFault("sd 7% too large", "die", None, tampering.scaled(1.07)),
    SUBTLEST,
    SamplerFault("mean shifted by 0.12 sd", "die", None, tampering.shifted(0.12)),
    SamplerFault("outer 1% of each tail clipped", "die", None, tampering.clipped_tails),
    SamplerFault("a stuck chain", "die", None, tampering.stuck_chain),
    SamplerFault("chains are copies", "die", None, tampering.copied_chains),
    SamplerFault("correlation lost", "die", None, tampering.correlation_lost),
    SamplerFault("warm-up left in", "die", None, tampering.warm_up_left_in),
    SamplerFault("one NaN", "die", None, tampering.one_nan),
    MetropolisFault("Hastings term omitted", "short run", None, hastings=False),
    ShapeFault(
        "correlation −0.95 for 0.95", "", None, misshapen.correlated(-0.95), misshapen.correlated(0.95)
    ),
    ShapeFault("a funnel's dependence lost", "", None, misshapen.shuffled_funnel, misshapen.funnel),
    ShapeFault("central 24% never visited", "", None, misshapen.without_its_middle, misshapen.normal),
    ShapeFault("one of 20 values never visited", "", None, misshapen.d20_with_a_face_skipped, misshapen.d20),
    ShapeFault("mode of 1% missed", "", None, misshapen.normal, misshapen.with_far_mode(0.01, 20)),
    ShapeFault("mode of 0.1% missed", "", 0.03, misshapen.normal, misshapen.with_far_mode(0.001, 100)),
    ShapeFault("event of 1% never seen", "", None, misshapen.no_event, misshapen.rare_event),
    EvidenceFault("constant dropped", "die", None, estimators.dropped_constant),
    EvidenceFault("Bayes factor upside down", "die", None, estimators.upside_down),
    EvidenceFault("harmonic mean", "die", None, estimators.harmonic_mean),
    EvidenceFault("kernel density far in the tail", "bent coin", None, estimators.kernel_density),
    *BUGS,
)

CONTROLS: tuple[Fault, ...] = (
    *(
        SamplerFault(f"Stan on the {subject}", subject, None, tampering.scaled(1))
        for subject in ("die", "softmax die", "slot machine", "no successes")
    ),
    *(
        ModelFault(f"no switch on the {subject}", subject, None, None)
        for subject in ("short run", "sparse die")
    ),
    MetropolisFault("Hastings term kept", "short run", None, hastings=True),
    ShapeFault("a funnel", "", None, misshapen.funnel, misshapen.funnel),
    ShapeFault("a d20", "", None, misshapen.d20, misshapen.d20),
    EvidenceFault("bridge sampling", "die", None, estimators.unchanged),
)

NARROWINGS = {
    size: SamplerFault(f"sd {size:.0%} too small", "die", None, tampering.scaled(1 - size))
    for size in (0.01, 0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.15)
}
"""For the curve of power against the fault's size."""

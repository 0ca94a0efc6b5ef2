"""Symbols for "Density estimation"."""

from functools import cache
from typing import Any

import numpy as np
from scipy.integrate import quad
from scipy.stats import triang

from estimation import (
    Bernoulli,
    Beta,
    Categorical,
    Exponential,
    Gamma,
    Gaussian,
    GaussianByLabel,
    GaussianMixture,
    KernelDensity,
    coin_likelihood,
    count_parameters,
    penguins,
)
from textbook.givens import Draw, Symbols


@cache
def _penguin_model() -> GaussianByLabel:
    return GaussianByLabel.fit(penguins().species, penguins().body_mass / 1000)


def _lead(one: str, other: str) -> Any:
    """The log of the ratio of two species' joint densities, across the masses."""
    masses = np.linspace(1, 8, 71)
    return np.log(_penguin_model().pdf(one, masses) / _penguin_model().pdf(other, masses))


def _male_excess() -> list[float]:
    """The males' mean mass less the females', in each species."""
    birds = penguins()

    def mean(species: str, sex: str) -> float:
        return float(birds.body_mass[(birds.species == species) & (birds.sex == sex)].mean())

    return [mean(name, "male") - mean(name, "female") for name in np.unique(birds.species)]


def _bell_of_height(height: float) -> Gaussian:
    """The Gaussian whose peak, at 0, is this tall."""
    return Gaussian(0, (Gaussian(0, 1).pdf(0) / height) ** 2)


def _labelled_symbols(model: GaussianByLabel, rng: Draw) -> Symbols:
    """The model's parts, with its labels numbered from 1."""
    names = model.labels.categories
    rng.integer("z", 1, len(names))
    rng.real("x", 3, 6)
    return {
        "model": model,
        "w_seq": model.labels.probabilities,
        "mu_seq": model.marginal.means,
        "sigma_seq": np.array([model.given(name).sd for name in names]),
        "Normal": Gaussian,
        "P_z": lambda z: model.labels.pmf(names[z - 1]),
        "P_z_given_x": lambda z, x: model.posterior(x).pmf(names[z - 1]),
        "f_x": lambda x: model.marginal.pdf(x),
        "f_z_x": lambda z, x: model.pdf(names[z - 1], x),
        "f_x_given_z": lambda x, z: model.given(names[z - 1]).pdf(x),
    }


def penguin_masses(rng: Draw) -> Symbols:
    """The model of species and mass in kilograms, a bird (z, x), and a window from u to v."""
    model = _penguin_model()
    symbols = _labelled_symbols(model, rng)
    rng.real("u", 3, 4)
    rng.real("v", 4.2, 6)
    return symbols | {
        "x_law": model.marginal,
        "x_domain": (0, 10),
        "lead": _lead,
        "bandwidth": lambda n: KernelDensity.fit(model.marginal.sample(n, rng=0)).bandwidth,
        "fitted": np.column_stack([symbols[name] for name in ("w_seq", "mu_seq", "sigma_seq")]),
        "heights": [model.pdf(name, rng.drawn["x"]) for name in model.labels.categories],
    }


def labelled_birds(rng: Draw) -> Symbols:
    """Any model of three species and their masses, and n birds."""
    species = rng.permutation(np.repeat([1, 2, 3], rng.integers(2, 5, 3)))
    masses = rng.uniform(3, 6, len(species))
    weights = rng.dirichlet([5, 5, 5])
    bells = map(Gaussian, rng.uniform(3, 6, 3), rng.uniform(0.3, 1, 3), strict=True)
    model = GaussianByLabel(Categorical(weights, (1, 2, 3)), GaussianMixture(weights, bells))
    rng.integer("j", 1, 3)
    rng.real("mu", 3, 6)
    rng.real("sigma", 0.5, 2)
    return _labelled_symbols(model, rng) | {
        "n": len(species),
        "x_seq": masses,
        "z_seq": species,
        "c_seq": np.bincount(species)[1:],
        "w_hat_seq": GaussianByLabel.fit(species, masses).labels.probabilities,
        "ell": model.log_likelihood(species, masses),
    }


def any_model(rng: Draw) -> Symbols:
    """Statements about any parameter theta, tried on a coin with a Beta prior."""
    heads, tails = rng.integer("h", 1, 9), rng.integer("t", 1, 9)
    prior = Beta(rng.real("alpha", 1.5, 5), rng.real("beta", 1.5, 5))
    posterior = prior.update(heads=heads, tails=tails)
    rng.real("theta", 0.1, 0.9)
    rng.integer("x", 0, 1)
    tosses = np.repeat([1, 0], [heads, tails])
    return {
        "D": tosses,
        "theta_domain": (0, 1),
        "theta_hat_ML": Bernoulli.fit(tosses).p,
        "theta_hat_MAP": posterior.mode,
        "theta_hat_mean": posterior.mean,
        "f_theta": lambda theta: prior.pdf(theta),
        "f_theta_given_D": lambda theta: posterior.pdf(theta),
        "f_D_given_theta": lambda theta: coin_likelihood(theta, heads, tails=tails),
        "f_x_given_theta": lambda x, theta: Bernoulli(theta).pmf(x),
        "f_x_given_D": lambda x: posterior.predictive(1).pmf(x),
    }


def two_colonies(rng: Draw) -> Symbols:
    """One bird from a colony that is either all light or all heavy."""
    means = rng.value("light", 3.7), rng.value("heavy", 5.1)
    light, heavy = (Gaussian(mean, rng.value("sigma", 0.4) ** 2) for mean in means)
    prior, seen = rng.value("prior", 0.75), rng.value("seen", 4.5)
    return {
        "male_excess": _male_excess,
        "ratio": heavy.pdf(seen) / light.pdf(seen),
        "belief": GaussianMixture([prior, 1 - prior], [light, heavy]).responsibilities(seen),
    }


def narrow_window(rng: Draw) -> Symbols:
    """A window so many grams wide, where the density per kilogram is nearly flat."""
    density = rng.pick("density", [0.2, 0.3, 0.4, 0.6, 0.8, 1.2])
    bell, reach = _bell_of_height(density), rng.pick("grams", [10, 20, 30, 40, 50]) / 2000
    return {"probability": bell.cdf(reach) - bell.cdf(-reach)}


def two_species(rng: Draw) -> Symbols:
    """Each species' density at one mass, and the Gentoos' share of the island."""
    share = rng.pick("share", [0.1, 0.2, 0.3, 0.4])
    densities = rng.pick("gentoo", [0.4, 0.5, 0.6, 0.7]), rng.pick("adelie", [0.1, 0.2, 0.3])
    bells = [_bell_of_height(height) for height in densities]
    return {"chance": GaussianMixture([share, 1 - share], bells).responsibilities(0)[0]}


def some_species(rng: Draw) -> Symbols:
    """The size of a model with a Gaussian mass for each of m species."""
    return {"k": count_parameters(1, n_components=rng.integer("m", 4, 12))}


def falling_triangle(rng: Draw) -> Symbols:
    """A density that falls in a straight line from 0 to θ, with slope −c."""
    theta = rng.real("theta", 0.5, 6)
    rng.real("x", 0.05, 0.45)
    law = triang(0, scale=theta)
    return {
        "f": lambda x: law.pdf(x),
        "c": law.pdf(0) / theta,
        "peak": lambda theta: triang.pdf(0, 0, scale=theta),
    }


def help_desk(rng: Draw) -> Symbols:
    """Exponential calls, which end at rate λ if difficult (z = 0) and faster if routine (z = 1)."""
    speed_up = 2
    difficult, routine = (
        np.asarray(rng.value(kind, rng.uniform(0.5, 4, rng.integers(1, 6))))
        for kind in ("difficult", "routine")
    )
    kinds = np.repeat([0, 1], [len(difficult), len(routine)])
    for name, ends in {"lam": (0.2, 1), "w": (0.2, 0.8), "b": (1, 4)}.items():
        rng.real(name, *ends)
    rng.integer("z", 0, 1)
    x, prior = rng.real("x", 0.5, 4), Gamma(1, rng.real("beta", 0.5, 4))
    # A routine call, slowed down, is distributed as a difficult one.
    slowed = np.concatenate([difficult, speed_up * routine])
    posterior = prior.update(waits=slowed)

    def length(z: int, lam: float) -> Exponential:
        return Exponential(lam * speed_up**z)

    def joint(z: int, x: float, lam: float, w: float) -> float:
        return float(Bernoulli(w).pmf(z) * length(z, lam).pdf(x))

    def log_likelihood(lam: float, w: float) -> float:
        lengths = length(0, lam).log_likelihood(difficult) + length(1, lam).log_likelihood(routine)
        return Bernoulli(w).log_likelihood(kinds) + lengths

    return {
        "speed_up": speed_up,
        "n": len(kinds),
        "c": len(routine),
        "S_0": difficult.sum(),
        "S_1": routine.sum(),
        "B": posterior.rate,
        "ell": log_likelihood,
        "lam_domain": (0, np.inf),
        "lam_hat": Exponential.fit(slowed).rate,
        "lam_hat_MAP": posterior.mode,
        "f_lam": lambda lam: prior.pdf(lam),
        "f_lam_given_D": lambda lam: posterior.pdf(lam),
        "P_z": lambda z, w: Bernoulli(w).pmf(z),
        "f_z_x": joint,
        "f_x_given_z": lambda x, z, lam: length(z, lam).pdf(x),
        "P_z_given_x": lambda z, x, lam, w: (
            joint(z, x, lam, w) / sum(joint(k, x, lam, w) for k in (0, 1))
        ),
        "outlasts": quad(lambda lam: Exponential(lam).sf(x) * posterior.pdf(lam), 0, np.inf)[0],
    }

import pickle
import re
from pathlib import Path

import numpy as np
import pandas
import pytest
from distributed import Client, LocalCluster
from PIL import Image
from scipy.stats import wilcoxon

import patchdict
from patchdict import _types


def test_learn_gives_the_commands_figures_and_atoms(grey, command):
    Image.fromarray(grey).save("a.png")
    want = command("learn a.png --patch 4 --method joint --seed 3 -o out")
    stored = np.load("out/dictionary.npz")
    for image in ("a.png", Path("a.png"), grey, np.asfortranarray(grey), Image.open("a.png").convert("P")):
        result = patchdict.learn(image, patch=4, method="joint", seed=3, atoms=None)
        assert result.summary["sparsity_heldout"] == want["sparsity_heldout"]
        assert np.array_equal(result.atoms[5], stored["atoms"][:, 5].reshape(4, 4))
        assert np.array_equal(result.filters[5], stored["filters"][5].reshape(4, 4))
    assert np.array_equal(result.mosaic(), Image.open("out/atoms.png"))
    assert f"{want['sparsity_heldout']:.2f}" in result.verdict and "<img" in result._repr_html_()


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
@pytest.mark.parametrize("kind", ["i8", ">i2", "f2", ">f4", "g", "O"])
def test_every_real_type_gives_one_score(grey, kind):
    want = patchdict.score(grey.astype(float))["sparsity_robust"]
    assert patchdict.score(grey.astype(kind))["sparsity_robust"] == want


def test_each_kind_of_result_has_its_shape(colour, grey):
    assert patchdict.learn([colour, colour[::-1]], color=True, patch=3).atoms.shape == (27, 3, 3, 3)
    more = patchdict.learn(grey, patch=3, atoms=12, keep=2, iterations=5)
    assert more.atoms.shape == (12, 3, 3) and more.filters is None
    assert patchdict.learn(grey, init=more, iterations=5).atoms.shape == (12, 3, 3)
    table = pandas.DataFrame(np.random.default_rng(0).laplace(size=(900, 4)) + 7)
    signals = patchdict.learn(table, matrix="rows", method="ica")
    assert np.allclose(patchdict.encode(table, signals, matrix="rows") @ signals.atoms + signals.means, table)
    motifs = patchdict.learn(grey, method="convolutional", atoms=4, patch=5, iterations=10, lambda_=0.1)
    assert motifs.atoms.shape == (4, 5, 5) and patchdict.encode(grey, motifs).shape == (4, 132, 164)


def test_a_result_is_saved_loaded_and_pickled(grey, command):
    result = patchdict.learn(grey, patch=4, report=True, figures=["svg"])
    result.save("out")
    result.save("out")
    assert command("show out -o a.png")["atoms"] == 16 and Path("out/atoms.svg").exists()
    assert not any(b"patchdict-" in path.read_bytes() for path in Path("out").glob("[a-z]*"))
    Path("out/notes.txt").write_text("mine")
    for again in (patchdict.load("out"), pickle.loads(pickle.dumps(result))):
        assert again.summary == result.summary and again._files.keys() == result._files.keys()
    assert np.array_equal(patchdict.load("out/dictionary.npz").atoms, result.atoms)

    Path("mine").mkdir()
    Path("mine/summary.json").write_text("mine")
    with pytest.raises(patchdict.PatchdictError, match="not part of an earlier result"):
        result.save("mine")
    with pytest.raises(patchdict.PatchdictError, match="not a dictionary"):
        patchdict.load("mine/summary.json")
    assert Path("mine/summary.json").read_text() == "mine"


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_restored_images_keep_their_shape_and_units(grey, colour):
    Image.fromarray(grey).save("a.png")
    counts = grey * 40.0 - 3000
    for image, want in [("a.png", grey), (Image.fromarray(colour), colour), (counts[..., None], counts[..., None])]:
        got = patchdict.approx(image, "dct", keep=64)
        assert got.shape == want.shape and np.allclose(got, want, atol=0.01)
    noisy = counts + np.random.default_rng(0).normal(0, 800, grey.shape)
    assert np.std(patchdict.denoise(noisy, sigma_file=800) - counts) < 600
    holes = np.random.default_rng(0).random(grey.shape) < 0.1
    filled = patchdict.inpaint(np.where(holes, 0, grey).astype("u1"), holes)
    assert np.allclose(filled[~holes], grey[~holes]) and np.std((filled - grey)[holes]) < grey.std() / 2
    want = patchdict.inpaint(grey.astype(float), holes)
    assert np.allclose(patchdict.inpaint(np.ma.array(grey, mask=holes)), want)


def test_a_map_finds_a_flaw():
    good, other, part = np.random.default_rng(0).integers(100, 140, (3, 128, 128), dtype="u1")
    part[60:80, 30:50] = 120
    values = patchdict.map(part, against=[good, other])
    y, x = np.unravel_index(values.argmax(), values.shape)
    assert values.shape == part.shape and 60 <= y < 80 and 30 <= x < 50


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_a_map_is_the_commands_with_its_keywords_and_all_its_samples(grey, command):
    for name, part in {"part": grey[:64], "good": grey[64:, :80], "other": grey[64:, 80:]}.items():
        np.save(name, part)
    command("map part.npy --against good.npy other.npy --patch 4 --seed 3 -o want.npy")
    got = patchdict.map("part.npy", against=["good.npy", "other.npy"], patch=4, seed=3)
    assert np.array_equal(got, np.load("want.npy"))


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_inpainting_is_the_commands_with_its_keywords(grey, command):
    np.save("holed", np.where(np.eye(64), np.nan, grey[:64, :64]))
    command("inpaint holed.npy --dict dct --patch 4 --own-units -o want.npy")
    assert np.array_equal(patchdict.inpaint("holed.npy", dictionary="dct", patch=4), np.load("want.npy"))


def test_a_mosaic_is_the_commands_with_its_keywords(grey, command):
    result = patchdict.learn(grey, patch=4)
    result.save("out")
    command("show out --columns 8 --scale 3 -o want.png")
    assert np.array_equal(result.mosaic(columns=8, scale=3), Image.open("want.png"))
    for name in ("atoms.svg", "atoms.csv"):
        command(f"show out --order topographic --columns 2 -o want-{name}")
        result.show(name, order="topographic", columns=2)
        assert Path(name).read_bytes() == Path("want-" + name).read_bytes()
    result.show(Path("atoms.pdf"), histograms=True)
    assert Path("atoms.pdf").read_bytes().startswith(b"%PDF")


def test_groups_are_compared_and_an_unreadable_image_is_named(grey):
    noise = np.random.default_rng(0).integers(0, 256, (5, 96, 96), dtype="u1")
    parts = [grey[:, left : left + 96] for left in range(0, 50, 10)]
    with pytest.warns(patchdict.PatchdictWarning, match="gone.png") as caught:
        comparison = patchdict.compare({"noise": noise, "<a/b, c>": [*parts, "gone.png"]}, scores_only=True)
    assert "failed" in [warning.message.code for warning in caught]
    table = pandas.DataFrame(comparison.rows)
    assert list(table.group) == ["<a/b, c>"] * 5 + ["noise"] * 5 and table.sparsity_robust.is_monotonic_increasing
    assert comparison.summary["pairs"][0]["p"] == pytest.approx(2 / 252, abs=0.005)
    assert "<img" in comparison._repr_html_() and "<a/b" not in comparison._repr_html_()
    comparison.save("out")
    assert pandas.read_csv("out/compare.csv").image.str.fullmatch(r"array(-\d+)?").all()


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_arrays_pair_by_position(grey):
    sharp = [grey[:, left : left + 96].astype(float) for left in range(0, 60, 10)]
    noisy = [image + np.random.default_rng(0).normal(0, 20, image.shape) for image in sharp]
    scores = [[patchdict.score(image) for image in group] for group in (sharp, noisy)]
    differences = [a["sparsity_robust"] - b["sparsity_robust"] for a, b in zip(*scores, strict=True)]
    for first, second in ((sharp, noisy), scores):
        pair = patchdict.compare({"a": first, "b": second}, paired=True, scores_only=True).summary["pairs"][0]
        assert pair["difference"] == pytest.approx(np.median(differences))
        assert pair["p"] == pytest.approx(wilcoxon(differences).pvalue)
    with pytest.raises(patchdict.PatchdictError, match="no partner.*b has no image number 6"):
        patchdict.compare({"a": sharp, "b": noisy[:5]}, paired=True)


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_scores_of_different_scales_are_tied_and_an_unranked_image_comes_last(grey):
    noise = np.random.default_rng(0).random((96, 96))
    scores = [patchdict.score(image, size=96) for image in (grey[:40, :40], noise, grey)]
    rows = patchdict.compare(scores).rows
    assert [(row["place"], row["tied_with"], row["scale"]) for row in rows] == [
        (1, [2], 0.75),
        (2, [1], 1),
        (None, [], 1),
    ]


def test_scores_and_results_from_a_dask_cluster_are_ranked(colour):
    images = [colour[..., c][::flip] for c in range(3) for flip in (1, -1)]
    with LocalCluster(n_workers=2, threads_per_worker=2, dashboard_address=None, host="127.0.0.1") as cluster:
        with Client(cluster) as client:
            scores = client.gather(client.map(patchdict.score, images))
            results = client.gather(client.map(patchdict.learn, images[:2], method="joint"))
    want = [row["sparsity_robust"] for row in patchdict.compare(images, scores_only=True, report=False).rows]
    assert [row["sparsity_robust"] for row in patchdict.compare(scores).rows] == want
    got = {row["sparsity"] for row in patchdict.compare(results).rows}
    assert got == {result.summary["sparsity"] for result in results}


@pytest.mark.parametrize(
    ("name", "options", "others"),
    [
        ("learn", _types.LearnOptions, "init report"),
        ("compare", _types.CompareOptions, ""),
        ("encode", _types.EncodeOptions, "dict motifs"),
        ("approx", _types.ApproxOptions, "dict curve"),
        ("denoise", _types.DenoiseOptions, "dict reference"),
        ("inpaint", _types.Seeded, "dict mask"),
        ("map", _types.ScoreOptions, "against"),
        ("show", _types.MosaicOptions, "histograms quiet workers"),
    ],
)
def test_the_keywords_are_the_flags(command, name, options, others):
    flags = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", command(name + " --help"), re.MULTILINE))
    keywords = {keyword.rstrip("_").replace("_", "-") for keyword in options.__optional_keys__}
    assert keywords == flags - {"output", "json", "help", *others.split()}


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_nested_lists_are_one_image_and_a_column_of_paths_is_many(colour):
    assert patchdict.learn(colour.tolist(), patch=2).summary["images"] == 1
    for kind in (pandas.Series, np.array):
        rows = patchdict.compare(kind(["sample:camera", "sample:brick"]), scores_only=True, report=False).rows
        assert [row["image"] for row in rows] == ["sample:brick", "sample:camera"]


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_scores_of_other_sizes_are_not_ranked_together(grey):
    scaled, whole = patchdict.score(grey, size=100), patchdict.score(grey)
    for items in ([scaled, whole], [scaled, grey]):
        with pytest.raises(patchdict.PatchdictError, match="cannot be compared: .*size=100"):
            patchdict.compare(items)
    assert len(patchdict.compare([scaled, grey], size=100, report=False).rows) == 2
    assert len(patchdict.compare([patchdict.score(grey, size=0), grey], size=0, report=False).rows) == 2


def test_a_path_in_two_groups_is_named():
    groups = {"a": ["sample:camera"], "b": ["sample:camera", "sample:brick"]}
    with pytest.warns(patchdict.PatchdictWarning) as caught:
        patchdict.compare(groups, scores_only=True, report=False, groups=True)
    assert any("sample:camera is given more than once" in str(warning.message) for warning in caught)


@pytest.mark.parametrize("folder", sorted(Path(__file__).parents[2].glob("cmd/patchdict/testdata/v*/*")))
def test_released_folders_load(folder):
    result = patchdict.load(folder)
    assert np.array_equal(result.atoms.reshape(len(result.atoms), -1).T, np.load(folder / "dictionary.npz")["atoms"])


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_a_region_is_an_array_a_masked_array_or_one_for_each_image(grey):
    left = np.indices(grey.shape)[1] < grey.shape[1] // 2
    want = [patchdict.score(half)["sparsity_robust"] for half in (grey[:, left[0]], grey[:, ~left[0]])]
    assert patchdict.score(grey, region=left)["sparsity_robust"] == want[0]
    assert patchdict.score(np.ma.array(grey, mask=left))["sparsity_robust"] == pytest.approx(want[1], abs=1e-3)
    ranked = patchdict.compare([grey, grey], region=[left, ~left], scores_only=True).rows
    assert [row["sparsity_robust"] for row in sorted(ranked, key=lambda row: row["source"])] == want
    assert patchdict.learn(grey, region=left, patch=2).summary["region_share"] == left.mean()
    top = np.indices((512, 512))[0] < 128
    ranked = patchdict.compare(["sample:camera", grey], region=[top, left], scores_only=True).rows
    assert sorted(row["region_share"] for row in ranked) == [0.25, left.mean()]
    with pytest.raises(patchdict.PatchdictError, match="2 regions, and 3 images"):
        patchdict.compare([grey] * 3, region=[left, left])


@pytest.mark.filterwarnings("ignore::patchdict.PatchdictWarning")
def test_a_map_takes_regions_and_missing_pixels():
    part, good = np.random.default_rng(0).integers(60, 200, (2, 80, 80), dtype=np.uint8)
    inside = np.indices(part.shape)[1] < 50
    values = patchdict.map(part, good, patch=4, region=inside)
    assert np.array_equal(values > 0, inside)
    assert np.array_equal(values, patchdict.map(part, good, patch=4, region=[inside, inside]))
    assert np.array_equal(patchdict.map(np.where(inside, part, np.nan), good / 1, patch=4) > 0, inside)


def test_a_table_is_read_by_the_stated_columns():
    values = np.random.default_rng(0).laplace(size=(300, 3))
    pandas.DataFrame(values, columns=["left, V", "b", "c"]).to_csv("x.csv", index=False)
    result = patchdict.learn("x.csv", matrix="rows", method="ica", use_columns=["left, V", 3], header=True)
    codes = patchdict.encode("x.csv", result, matrix="rows", use_columns=["c", "left, V"])
    assert np.allclose(codes, patchdict.encode(values[:, [0, 2]], result, matrix="rows"))

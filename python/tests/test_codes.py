import numpy as np
import pytest
import scipy.sparse

import patchdict


@pytest.mark.parametrize("options", [dict(keep=3), dict(lambda_=1.5), dict(lambda_=1.5, positive="codes")])
@pytest.mark.parametrize("matrix", ["rows", "columns"])
@pytest.mark.parametrize("kind", ["f4", "f8", "i2"])
def test_sparse_codes_are_the_commands_dense_ones(command, options, matrix, kind):
    rng = np.random.default_rng(0)
    atoms, signals = rng.normal(size=(20, 10)), rng.normal(0, 3, (300, 10)).astype(kind)
    signals = signals if matrix == "rows" else signals.T
    np.save("signals.npy", signals)
    np.save("atoms.npy", atoms)
    command("import atoms.npy --matrix rows -o atoms.npz")
    flags = " ".join(f"--{name.rstrip('_')} {value}" for name, value in options.items())
    for output in ("codes.npy", "codes.npz"):
        command(f"encode signals.npy --matrix {matrix} --dict atoms.npz {flags} -o {output}")
    want = np.load("codes.npy")
    sparse = patchdict.encode(signals, atoms, matrix=matrix, sparse=True, **options)
    assert isinstance(sparse, scipy.sparse.sparray) and sparse.has_canonical_format
    assert 0 < sparse.nnz == np.count_nonzero(want) < want.size / 2
    dense = patchdict.encode(signals, atoms, matrix=matrix, **options)
    for got in (sparse.toarray(), scipy.sparse.load_npz("codes.npz").toarray(), dense):
        assert np.array_equal(got, want) and got.dtype == ("f4" if kind == "f4" else "f8")


def test_the_blocks_of_an_image_and_empty_codes_can_be_sparse(grey):
    assert np.array_equal(
        patchdict.encode(grey, "dct", keep=2, sparse=True).toarray(), patchdict.encode(grey, "dct", keep=2)
    )
    with pytest.warns(patchdict.PatchdictWarning, match="every code is empty"):
        assert patchdict.encode(grey, "dct", lambda_=100, sparse=True).nnz == 0

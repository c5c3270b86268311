import zlib

import pytest

from samples import Samples


def pytest_addoption(parser):
    parser.addoption("--seed", type=int, default=0, help="selects other random inputs")


@pytest.fixture
def samples(request):
    return Samples([request.config.getoption("seed"), zlib.crc32(request.node.name.encode())])

import numba.core.caching

from footfall_server.tracking.compiler import entry_point


def test_kernels_compile_where_no_folder_can_hold_a_cache(monkeypatch):
    def refuse(locator):
        raise OSError("read-only file system")

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)

    @entry_point
    def double(number):
        return 2 * number

    assert double(2) == 4
    assert double.stats.cache_path is None

"""Where jobs run: in this process, in local processes or on Dask. Start at `pool`."""

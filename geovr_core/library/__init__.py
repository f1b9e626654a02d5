"""The library on disk: catalogue, pictures, features, cached results and jobs."""

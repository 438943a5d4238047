"""Imports the app as quickly as it can be done. A visitor may be waiting."""

import gc
from importlib import import_module

from pydantic import BaseModel

# What is imported lasts for good, so looking for garbage among it would only take time.
gc.disable()
# FastAPI's own models describe OpenAPI. They are slow to build, and no page needs them.
BaseModel.model_config["defer_build"] = True
import_module("fastapi")
del BaseModel.model_config["defer_build"]
import_module("forestlab.site.browser.host").application()
gc.freeze()
gc.enable()

"""Imports the app as quickly as it can be done. A visitor may be waiting."""

import gc

from pydantic import BaseModel

# What is imported lasts for good, so looking for garbage among it would only take time.
gc.disable()
# A model is then built when it is first used. Most, such as FastAPI's for OpenAPI, never are.
BaseModel.model_config["defer_build"] = True

from forestlab.site.browser.host import application  # noqa: E402

application()
gc.freeze()
gc.enable()

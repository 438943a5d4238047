"""The shapes of replies. They are dataclasses: FastAPI documents them, and orjson writes them."""

"""Prints the API's OpenAPI document, from which `npm run types` makes the browser's types."""

import json

from forestlab.api.app import create_api

print(json.dumps(create_api(host=None).openapi()))

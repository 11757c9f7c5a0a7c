package schemas

import _ "embed" // for the document

//go:embed openapi.json
var openAPI string

// OpenAPI returns the OpenAPI document of the HTTP service, as JSON.
func OpenAPI() string { return openAPI }

import "swagger-ui-dist/swagger-ui.css";
import "./swagger.css";

import { Box } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import SwaggerUI from "swagger-ui-dist/swagger-ui-es-bundle.js";
import { apiUrl, CSRF_HEADER } from "../../api/client";
import { TextLink } from "../../components/links";

function show(domNode: HTMLDivElement | null) {
  if (!domNode) return;
  SwaggerUI({
    domNode,
    url: apiUrl("/openapi.json"),
    validatorUrl: null, // it would ask a server on the internet
    docExpansion: "none",
    requestInterceptor: (request) => {
      request.headers[CSRF_HEADER[0]] = CSRF_HEADER[1];
      return request;
    },
  });
}

export function ApiDocsPage() {
  useDocumentTitle("REST API · Genotell");
  // Swagger's pages are light in either theme.
  return (
    <Box component="main" bg="white" mih="100vh" p="md">
      <TextLink to="/" c="indigo.9">
        ← Genotell
      </TextLink>
      <div ref={show} />
    </Box>
  );
}

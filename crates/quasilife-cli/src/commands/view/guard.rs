//! Keeping other sites' pages away from the server, and other sites away from the page.

use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Whether a request is for this computer by name, and comes from no page but ours. Any port will do, so that the viewer
/// works through a forwarded one.
fn is_local(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()) else { return false };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].iter().any(|own| own.eq_ignore_ascii_case(name))
        && port.parse::<u16>().is_ok()
        && headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

pub async fn admit(request: Request, next: Next) -> Response {
    if !is_local(request.headers()) {
        return (StatusCode::FORBIDDEN, "The viewer answers only its own page, at 127.0.0.1 or localhost.\n")
            .into_response();
    }
    let headers = [(CONTENT_SECURITY_POLICY, POLICY), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (CACHE_CONTROL, "no-cache")];
    (headers, next.run(request).await).into_response()
}

//! The page and what it fetches. All of it comes from the binary.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "page"]
struct Files;

pub async fn file(uri: Uri) -> Result<impl IntoResponse, StatusCode> {
    let name = uri.path().trim_start_matches('/');
    let file = Files::get(if name.is_empty() { "index.html" } else { name }).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data))
}

/// The page's one script that is the library's.
pub async fn finder_script() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/javascript")], quasilife::FINDER_SCRIPT)
}

/// `site` is where links point.
pub fn menu(site: Option<String>) -> impl IntoResponse {
    let mut menu = quasilife_viewer::menu();
    menu["site"] = site.into();
    ([(CONTENT_TYPE, "application/json")], menu.to_string())
}

pub async fn thumbnail(Path((palette, number)): Path<(String, usize)>) -> Result<impl IntoResponse, StatusCode> {
    let drawn = tokio::task::spawn_blocking(move || quasilife_viewer::thumbnail(number, palette.parse()?)).await;
    let svg = drawn.ok().and_then(Result::ok).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], svg))
}

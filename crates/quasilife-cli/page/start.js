// Says why the page did not start. This is no module, and keeps to old JavaScript, so that an old browser can run it.

addEventListener("error", function (event) {
  const loading = document.getElementById("loading");
  if (!loading || loading.hidden) return;
  const advice = location.protocol === "file:"
    ? "It must come from a web server."
    : "It needs a browser of 2024 or later, with WebAssembly, and a host that has all of its files.";
  loading.className = "message error";
  loading.textContent = "The viewer could not start. " + advice + " " + (event.message || "A file did not load.");
}, true);

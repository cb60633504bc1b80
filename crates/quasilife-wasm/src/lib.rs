//! The viewer's board, as the workers of the static site call it. Their side is in `crates/quasilife-site/page`.
//!
//! A worker cannot be interrupted, only ended, so no [`Interrupt`] here is ever raised.

use quasilife::{Error, Interrupt};
use quasilife_viewer::{BoardJob, Message, RunningJob};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./job.js")]
extern "C" {
    /// A job in a worker of its own.
    type JobWorker;

    #[wasm_bindgen(constructor)]
    fn new(job: Vec<u8>) -> JobWorker;
    #[wasm_bindgen(method, getter)]
    fn output(this: &JobWorker) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    fn failure(this: &JobWorker) -> Option<String>;
    #[wasm_bindgen(method)]
    fn stop(this: &JobWorker);
}

struct WorkerJob(JobWorker);

impl RunningJob for WorkerJob {
    fn result(&mut self) -> Option<quasilife::Result<Vec<u8>>> {
        self.0.output().map(Ok).or_else(|| Some(Err(Error::Invalid(self.0.failure()?))))
    }
}

impl Drop for WorkerJob {
    fn drop(&mut self) {
        self.0.stop();
    }
}

fn start_job(job: BoardJob) -> quasilife::Result<Box<dyn RunningJob>> {
    Ok(Box::new(WorkerJob(JobWorker::new(job.to_bytes()?))))
}

/// See [`quasilife_viewer::Board`].
#[wasm_bindgen]
pub struct Board(quasilife_viewer::Board);

#[wasm_bindgen]
impl Board {
    /// An empty one.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Board, JsError> {
        Ok(Board(quasilife_viewer::Board::new(None, start_job, Interrupt::default())?))
    }

    /// Does what a page asks.
    pub fn receive(&mut self, message: &[u8]) {
        self.0.receive(Message::parse(message), &Interrupt::default());
    }

    /// Does the work that is due, and gives the next frame if there is one.
    pub fn work(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        self.0.work(&Interrupt::default());
        Ok(self.0.frame()?)
    }

    /// How soon there is more, if there will be any without a message.
    #[wasm_bindgen(js_name = idleMilliseconds)]
    pub fn idle_milliseconds(&self) -> Option<f64> {
        self.0.idle_time().map(|time| 1000.0 * time.as_secs_f64())
    }
}

/// Does a job that a board has given to a worker.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job(job: &[u8]) -> Result<Vec<u8>, JsError> {
    Ok(BoardJob::from_bytes(job)?.run(Interrupt::default())?)
}

/// See [`quasilife_viewer::menu`].
#[wasm_bindgen]
pub fn menu() -> String {
    quasilife_viewer::menu().to_string()
}

/// See [`quasilife_viewer::thumbnail`].
#[wasm_bindgen]
pub fn thumbnail(number: usize, palette: &str) -> Result<Vec<u8>, JsError> {
    Ok(quasilife_viewer::thumbnail(number, palette.parse()?)?)
}

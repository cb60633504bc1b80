//! `quasilife gpus`.

use std::io::{self, Write};

use anyhow::Result;
use quasilife::{Gpu, GpuAdapter};

use crate::terminal::{print_json, table};

/// List the GPUs that `soup --gpu` can use
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quasilife gpus
  quasilife soup --gpu=1 --soups 1e9")]
pub struct Arguments {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn execute(self) -> Result<()> {
        let adapters = Gpu::adapters()?;
        if self.json {
            return print_json(&serde_json::json!({ "gpus": adapters }));
        }
        if adapters.is_empty() {
            return Ok(writeln!(
                io::stdout(),
                "No GPU was found. One needs a driver for Vulkan, Metal or DirectX 12."
            )?);
        }
        let row = |GpuAdapter { number, name, interface, driver, emulated, .. }| {
            vec![number.to_string(), name, if emulated { "emulated" } else { "real" }.into(), interface, driver]
        };
        Ok(table(&mut io::stdout(), "number,name,kind,interface,driver", 0..1, adapters.into_iter().map(row))?)
    }
}

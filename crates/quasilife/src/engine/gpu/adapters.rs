//! Finding a machine's GPUs, and choosing one.

use wgpu::DeviceType;

use super::GpuAdapter;
use crate::error::quoted;
use crate::{Error, Result};

/// Every adapter with its description: discrete GPUs first, and emulators last.
pub(super) fn all() -> Vec<(GpuAdapter, wgpu::Adapter)> {
    let flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    let describe = |(number, adapter): (usize, wgpu::Adapter)| {
        let info = adapter.get_info();
        let described = GpuAdapter {
            number,
            name: info.name,
            interface: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            emulated: info.device_type == DeviceType::Cpu,
        };
        (described, adapter)
    };
    adapters.into_iter().enumerate().map(describe).collect()
}

/// The adapter that a choice names. [`Gpu::open`](super::Gpu::open) lists the choices.
pub(super) fn chosen(choice: &str) -> Result<(GpuAdapter, wgpu::Adapter)> {
    let mut adapters = all();
    let described: Vec<_> = adapters.iter().map(|(described, _)| described.clone()).collect();
    Ok(adapters.swap_remove(choose(&described, choice)?.number))
}

fn choose<'a>(adapters: &'a [GpuAdapter], choice: &str) -> Result<&'a GpuAdapter> {
    let Some(first) = adapters.first() else {
        return Err(Error::Gpu("no GPU was found: it needs a driver for Vulkan, Metal or DirectX 12".into()));
    };
    let wanted = choice.trim().to_lowercase();
    if wanted == "auto" && first.emulated {
        let name = &first.name;
        return Err(Error::Gpu(format!(
            "no GPU was found, only the emulator {name}. To test with that, choose \"software\", as in --gpu=software"
        )));
    }
    if wanted == "auto" || wanted == "software" {
        return Ok(first);
    }
    let numbered = wanted.parse().ok().and_then(|number: usize| adapters.get(number));
    // A number such as 4090 may be part of a name, but a single character is in too many names by chance.
    let named = adapters.iter().find(|adapter| wanted.len() > 1 && adapter.name.to_lowercase().contains(&wanted));
    numbered.or(named).ok_or_else(|| {
        let listed: Vec<_> =
            adapters.iter().map(|adapter| format!("{} for {}", adapter.number, adapter.name)).collect();
        Error::Invalid(format!("there is no GPU {}; choose {}", quoted(choice), listed.join(", or ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine(names: &[&str]) -> Vec<GpuAdapter> {
        let adapter = |(number, name): (usize, &&str)| GpuAdapter {
            number,
            name: name.to_string(),
            interface: "vulkan".into(),
            driver: String::new(),
            emulated: name.starts_with("llvmpipe"),
        };
        names.iter().enumerate().map(adapter).collect()
    }

    #[test]
    fn an_adapter_is_chosen_by_its_number_or_part_of_its_name() {
        let adapters = machine(&["GeForce RTX 4090", "Intel UHD 770", "llvmpipe"]);
        for (choice, number) in [("auto", 0), ("Software", 0), ("1", 1), (" intel ", 1), ("770", 1), ("llvm", 2)] {
            assert_eq!(choose(&adapters, choice).unwrap().number, number, "{choice}");
        }
        for choice in ["4", "", "radeon"] {
            let error = choose(&adapters, choice).unwrap_err().to_string();
            assert!(error.ends_with("0 for GeForce RTX 4090, or 1 for Intel UHD 770, or 2 for llvmpipe"), "{error}");
        }
    }

    #[test]
    fn an_emulator_is_used_only_when_it_is_asked_for() {
        let adapters = machine(&["llvmpipe"]);
        assert!(choose(&adapters, "auto").unwrap_err().to_string().contains("software"));
        assert!(choose(&adapters, "software").is_ok());
        assert!(choose(&[], "software").unwrap_err().to_string().contains("needs a driver"));
    }
}

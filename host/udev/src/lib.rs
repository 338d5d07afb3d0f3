//! Stands in for the crate of this name, under gilrs. It opens libudev as the game runs, so that
//! building needs no `-dev` package, and a machine without the library only goes without gamepads.

#![allow(unsafe_code, non_camel_case_types, missing_docs, clippy::missing_safety_doc)]

use libloading::Library;
use std::ffi::{c_char, c_int};
use std::sync::LazyLock;

// SAFETY: libudev does nothing as it is loaded.
static UDEV: LazyLock<Option<Library>> =
    LazyLock::new(|| unsafe { Library::new("libudev.so.1") }.ok());

pub enum udev {}
pub enum udev_device {}
pub enum udev_enumerate {}
pub enum udev_list_entry {}
pub enum udev_monitor {}

type Text = *const c_char;

/// Without the library each gives zero, and a null from `udev_new` tells the caller to stop.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        pub unsafe fn $name($($argument: $type),*) -> $result {
            type Function = unsafe extern "C" fn($($type),*) -> $result;
            // SAFETY: this is its signature in libudev.h, and zero is a valid pointer or integer.
            unsafe {
                let function = UDEV.as_ref().and_then(|it| it.get::<Function>(stringify!($name)).ok());
                function.map_or(std::mem::zeroed(), |function| function($($argument),*))
            }
        }
    )*};
}

forward! {
    udev_new() -> *mut udev;
    udev_ref(it: *mut udev) -> *mut udev;
    udev_unref(it: *mut udev) -> *mut udev;
    udev_enumerate_new(it: *mut udev) -> *mut udev_enumerate;
    udev_enumerate_unref(it: *mut udev_enumerate) -> *mut udev_enumerate;
    udev_enumerate_scan_devices(it: *mut udev_enumerate) -> c_int;
    udev_enumerate_add_match_property(it: *mut udev_enumerate, key: Text, value: Text) -> c_int;
    udev_enumerate_add_match_subsystem(it: *mut udev_enumerate, subsystem: Text) -> c_int;
    udev_enumerate_get_list_entry(it: *mut udev_enumerate) -> *mut udev_list_entry;
    udev_list_entry_get_name(it: *mut udev_list_entry) -> Text;
    udev_list_entry_get_value(it: *mut udev_list_entry) -> Text;
    udev_list_entry_get_next(it: *mut udev_list_entry) -> *mut udev_list_entry;
    udev_device_new_from_syspath(it: *mut udev, path: Text) -> *mut udev_device;
    udev_device_ref(it: *mut udev_device) -> *mut udev_device;
    udev_device_unref(it: *mut udev_device) -> *mut udev_device;
    udev_device_get_syspath(it: *mut udev_device) -> Text;
    udev_device_get_devnode(it: *mut udev_device) -> Text;
    udev_device_get_action(it: *mut udev_device) -> Text;
    udev_device_get_property_value(it: *mut udev_device, key: Text) -> Text;
    udev_device_get_properties_list_entry(it: *mut udev_device) -> *mut udev_list_entry;
    udev_monitor_new_from_netlink(it: *mut udev, name: Text) -> *mut udev_monitor;
    udev_monitor_unref(it: *mut udev_monitor) -> *mut udev_monitor;
    udev_monitor_filter_add_match_subsystem_devtype(it: *mut udev_monitor, subsystem: Text, kind: Text) -> c_int;
    udev_monitor_enable_receiving(it: *mut udev_monitor) -> c_int;
    udev_monitor_get_fd(it: *mut udev_monitor) -> c_int;
    udev_monitor_receive_device(it: *mut udev_monitor) -> *mut udev_device;
}

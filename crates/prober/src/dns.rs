//! Name lookups that can be abandoned, and that work in an empty chroot.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs},
    thread,
};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::sync::oneshot;

use crate::descriptors;

pub(crate) struct Resolver {
    /// If there are any, every name has these addresses and no others.
    pub pinned: Vec<IpAddr>,
    pub ipv4_first: bool,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (pinned, ipv4_first) = (self.pinned.clone(), self.ipv4_first);
        Box::pin(async move {
            let mut found = addresses(name.as_str(), &pinned).await?;
            if ipv4_first {
                found.sort_by_key(IpAddr::is_ipv6);
            }
            // reqwest puts the URL's port in place of 0.
            let with_port = |address| SocketAddr::new(address, 0);
            Ok(Box::new(found.into_iter().map(with_port)) as Addrs)
        })
    }
}

/// The addresses of a host, or the `pinned` ones if there are any.
pub(crate) async fn addresses(host: &str, pinned: &[IpAddr]) -> io::Result<Vec<IpAddr>> {
    if !pinned.is_empty() {
        return Ok(pinned.to_vec());
    }
    let name = host.trim_end_matches('.');
    if name == "localhost" || name.ends_with(".localhost") {
        // IPv4 comes last so that its refusal, not a missing IPv6 stack, is the error reported.
        return Ok(vec![Ipv6Addr::LOCALHOST.into(), Ipv4Addr::LOCALHOST.into()]);
    }
    // getaddrinfo cannot be cancelled, and tokio would wait for it at shutdown. A thread of its
    // own can be left behind.
    let (sender, receiver) = oneshot::channel();
    let host = host.trim_matches(['[', ']']).to_owned();
    thread::Builder::new().spawn(move || sender.send(ask_the_system(&host)))?;
    receiver.await.map_err(io::Error::other)?
}

fn ask_the_system(host: &str) -> io::Result<Vec<IpAddr>> {
    use_built_in_sources();
    match (host, 0).to_socket_addrs() {
        Ok(found) => Ok(found.map(|address| address.ip()).collect()),
        Err(error) => {
            // With no descriptor left, getaddrinfo says "unknown name" and only errno tells why.
            let errno = io::Error::last_os_error();
            Err(if descriptors::are_spent(&errno) {
                errno
            } else {
                error
            })
        }
    }
}

/// A static glibc would load the image's own NSS modules, built for another glibc, and crash.
fn use_built_in_sources() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        }
        static ONCE: std::sync::Once = std::sync::Once::new();
        // SAFETY: both arguments are C strings, and `ONCE` holds back every lookup until the call
        // has returned.
        ONCE.call_once(|| unsafe {
            __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
        });
    }
}

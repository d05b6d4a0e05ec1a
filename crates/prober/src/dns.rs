//! Name lookups that can be abandoned, and that work in an empty chroot.

use std::{
    error::Error,
    fmt,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs},
    task::{Context, Poll},
};

use futures_util::future::BoxFuture;
use hyper_util::client::legacy::connect::dns::Name;
use tower_service::Service;

/// A name that did not resolve.
#[derive(Debug)]
pub(crate) struct Unresolved;

impl fmt::Display for Unresolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name did not resolve")
    }
}

impl Error for Unresolved {}

#[derive(Clone)]
pub(crate) struct Resolver;

impl Service<Name> for Resolver {
    type Response = std::vec::IntoIter<SocketAddr>;
    type Error = Unresolved;
    type Future = BoxFuture<'static, Result<Self::Response, Unresolved>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Unresolved>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, name: Name) -> Self::Future {
        Box::pin(async move { lookup(name.as_str(), 0).await.map(Vec::into_iter) })
    }
}

pub(crate) async fn lookup(host: &str, port: u16) -> Result<Vec<SocketAddr>, Unresolved> {
    let name = host.trim_end_matches('.');
    if name == "localhost" || name.ends_with(".localhost") {
        // IPv4 comes last so that its refusal, not a missing IPv6 stack, is the error reported.
        return Ok(vec![
            (Ipv6Addr::LOCALHOST, port).into(),
            (Ipv4Addr::LOCALHOST, port).into(),
        ]);
    }
    use_built_in_sources();
    // getaddrinfo cannot be cancelled, and tokio would wait for it at shutdown; a thread of its own is left behind.
    let (sender, receiver) = tokio::sync::oneshot::channel();
    let query = (host.to_owned(), port);
    std::thread::Builder::new()
        .spawn(move || sender.send(query.to_socket_addrs()))
        .map_err(|_| Unresolved)?;
    receiver
        .await
        .ok()
        .and_then(Result::ok)
        .map(Vec::from_iter)
        .ok_or(Unresolved)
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
        // SAFETY: both arguments are C strings, and `ONCE` holds back every lookup until the call has returned.
        ONCE.call_once(|| unsafe {
            __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
        });
    }
}

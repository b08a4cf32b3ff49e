# A remote cache for BuildGrid, in memory and on loopback.
server:
  - !channel
    address: 127.0.0.1:PORT
    insecure-mode: true

authorization:
  method: none

monitoring:
  enabled: false

instances:
  - name: ""
    storages:
      - !lru-storage &storage
        size: 1024M
    caches:
      - !lru-action-cache &actions
        storage: *storage
        max-cached-refs: 4096
        cache-failed-actions: false
        allow-updates: true
    services:
      - !action-cache
        cache: *actions
      - !cas
        storage: *storage
      - !bytestream
        storage: *storage

thread-pool-size: 20

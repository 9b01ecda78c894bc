"""The Wi-Fi between a page and its daemon. It can lag, or go silent with no socket closed."""

import asyncio
import socket
import threading
from contextlib import suppress


class Network:
    def __init__(self, daemon, lag=0):
        self.lag = lag  # Seconds, each way.
        self._daemon = daemon
        self._is_up = True
        self._outages = 0
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}{daemon.path}"
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def go_silent(self):
        """The connections that are open now, or are opened meanwhile, stay silent for ever."""
        self._is_up = False
        self._outages += 1

    def come_back(self):
        self._is_up = True

    def close(self):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            server = runner.run(asyncio.start_server(self._connect, sock=self._listener))
            runner.run(self._stop.wait())
            server.close()

    async def _connect(self, reader, writer):
        outages, writers = self._outages if self._is_up else None, [writer]
        with suppress(OSError, asyncio.CancelledError):
            answers, asking = await asyncio.open_connection("127.0.0.1", self._daemon.port)
            writers.append(asking)
            await asyncio.gather(
                self._carry(reader, asking, outages), self._carry(answers, writer, outages)
            )
        for each in writers:
            each.close()

    async def _carry(self, reader, writer, outages):
        on_its_way = asyncio.Queue()

        async def take():
            with suppress(OSError):
                while data := await reader.read(65536):
                    on_its_way.put_nowait((self._loop.time() + self.lag, data))
            on_its_way.put_nowait((0, b""))

        async def deliver():
            while True:
                due, data = await on_its_way.get()
                await asyncio.sleep(due - self._loop.time())
                if outages != self._outages:
                    await self._stop.wait()
                if not data:
                    return writer.close()
                writer.write(data)

        await asyncio.gather(take(), deliver())

"""The online policy that decides what starts and what stops. Pure: no files, clock or asyncio."""

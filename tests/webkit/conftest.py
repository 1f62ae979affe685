"""WebKitGTK's MiniBrowser, on a display of its own."""

import os
import shutil
import subprocess

import pytest
from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

from tests.webkit.page import Page

PROGRAMS = "WebKitWebDriver", "Xvfb"


@pytest.fixture
def display(request):
    if not all(map(shutil.which, PROGRAMS)):
        give_up = pytest.fail if request.config.getoption("--require-browser") else pytest.skip
        give_up("WebKit tests need Debian's webkit2gtk-driver and xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1400x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        yield f":{xvfb.stdout.readline().strip()}"
        xvfb.terminate()


@pytest.fixture
def webkit(display):
    """Start the driver, which by default opens MiniBrowser with --automation."""
    # With no graphics card, WebKit would emulate one.
    environment = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    with WebKitGTK(WebKitGTKOptions(), service) as driver:
        driver.set_window_size(1180, 860)
        yield Page(driver)

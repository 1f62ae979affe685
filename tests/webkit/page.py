"""A page in Selenium, with the waiting that Playwright would do."""

from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

NOT_YET = ElementClickInterceptedException, ElementNotInteractableException, StaleElementReferenceException
WATCH = """
window.errors = [];
addEventListener("error", ({ message }) => errors.push(message));
addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
addEventListener("securitypolicyviolation", ({ violatedDirective }) => errors.push(violatedDirective));
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.get(address)
        self.driver.execute_script(WATCH)

    @property
    def errors(self):
        """What scripts have thrown, or the content policy has blocked, since the page loaded."""
        return self.driver.execute_script("return errors")

    def until(self, check):
        return WebDriverWait(self.driver, 90, 0.1, NOT_YET).until(lambda _: check())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def text(self, selector):
        return self.driver.execute_script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def click(self, selector, words=""):
        """Click the first match that has the words, once nothing covers it."""

        def attempt():
            found = [each for each in self.all(selector) if words in each.get_property("textContent")]
            if not found or not found[0].is_enabled() or self.all("#tap-cover"):
                return False
            found[0].click()
            return True

        self.until(attempt)

    def middle(self, selector):
        self.find(selector)
        box = self.driver.execute_script(
            "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector
        )
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def drag(self, start, end):
        actions = ActionChains(self.driver, duration=50).w3c_actions
        halfway = [(one + other) // 2 for one, other in zip(start, end, strict=True)]
        pointer = actions.pointer_action
        pointer.move_to_location(*start).pointer_down().move_to_location(*halfway).move_to_location(*end).pointer_up()
        actions.perform()

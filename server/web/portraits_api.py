"""The routes that send portraits, and the photo in which one is framed."""

from flask import Blueprint, Response, abort

from engine.table.records import Frozen, Name
from server.app import App
from server.portraits.photos import FRAMING_SIDE
from server.web.messages import picture_response, posted
from vision.frames import jpeg_of


class UploadedPhoto(Frozen):
    ticket: Name


def portraits_api(app: App) -> Blueprint:
    routes = Blueprint("portraits", __name__, url_prefix="/api/portraits")

    @routes.get("/<digest>.jpg")
    def portrait(digest: str) -> Response:
        response = picture_response(app.store.portraits.jpeg(digest) or abort(404, "there is no such portrait"))
        response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
        return response

    @routes.post("/upright-photo")
    def upright_photo() -> Response:
        """Send an uploaded photo back as an upright JPEG, since few browsers can show HEIC."""
        photo = app.uploads.take(posted(UploadedPhoto).ticket, "photo").photo(FRAMING_SIDE)
        return Response(jpeg_of(photo.upright(), 92), mimetype="image/jpeg")

    return routes

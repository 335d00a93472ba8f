from flask import Blueprint, render_template

pages = Blueprint("classes", __name__, url_prefix="/classes")


@pages.get("/")
def index() -> str:
    return render_template("home.html")
